#pragma once

#include "core/engine/engine.h"

#include <stop_token>

namespace kernelscope {

enum class ExportKind { Cpp, Python, JobFolder };

/// "cpp", "python" and "job", by ExportKind.
QStringList exportKindNames();

/// Writes the request's job into `folder`, and gives the paths. A program takes its types from a build on the
/// first device. Blocks. Throws, with nothing written, where the folder has another file of a needed name.
QStringList exportJob(const RunRequest& request, ExportKind kind, const QString& folder, Engine& engine,
                      const std::stop_token& stop = {});

} // namespace kernelscope
