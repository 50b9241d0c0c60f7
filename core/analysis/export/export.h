#pragma once

#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

enum class ExportKind { Cpp, Python, JobFolder };

/// "cpp", "python" and "job", by ExportKind.
QStringList exportKindNames();

/// Writes the request's job into `folder`, and returns the paths of the files. A program takes its types from
/// a build on the first device. Blocks.
///
/// It writes all the files or none: if it fails or is stopped, it removes what it has made. It never
/// overwrites a file with other contents.
QStringList exportJob(TaskContext& context, const RunRequest& request, ExportKind kind,
                      const QString& folder);

} // namespace kernelscope
