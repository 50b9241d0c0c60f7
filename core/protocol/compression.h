#pragma once

#include <QByteArray>

namespace kernelscope::protocol {

QByteArray compressed(const QByteArray& bytes);
/// Throws for damaged bytes.
QByteArray decompressed(const QByteArray& packed);

} // namespace kernelscope::protocol
