#pragma once

#include <QStringList>

namespace kernelscope::os {

/// The entries of `folder` that match one of `patterns`, with their folder.
QStringList pathsIn(const QString& folder, const QStringList& patterns);

/// What a sandboxed process must be able to read in order to load `binary`, a library or a program: the
/// system's own programs and libraries, and the installations of `binary` and of all that it links.
QStringList pathsNeededBy(const QString& binary);

} // namespace kernelscope::os
