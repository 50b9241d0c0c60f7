#pragma once

#include "../stream/diagnostic.h"

#include <QList>

namespace kernelscope {

/// The messages in a build log of PoCL, Oclgrind, Rusticl, NVIDIA, Intel or AMD, each once. Those in the
/// program's own text have an empty `file`, and those without a position, such as link errors, have line 0.
QList<Diagnostic> parseBuildLog(const QString& log);

} // namespace kernelscope
