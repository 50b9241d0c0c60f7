#pragma once

#include <QMap>
#include <QString>

namespace kernelscope::test {

/// Takes any bytes. It throws Error where the product refuses them, and std::logic_error where what was read
/// breaks a promise.
using Parser = void (*)(const QByteArray& bytes);

/// By the name of their folder in inputs/.
const QMap<QString, Parser>& parsers();

} // namespace kernelscope::test
