#pragma once

#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// `solution` without the lines from each `// BEGIN SOLUTION` to its `// END SOLUTION`. If it has none, the
/// bodies of its kernels go instead. Throws for a mark that lacks its partner.
QString starterFrom(const QString& solution);

/// Writes a lesson whose solution is the request's first source. Gives the paths, and writes as exportJob()
/// does.
QStringList saveAsLesson(const TaskContext& context, const RunRequest& request, const QString& folder);

} // namespace kernelscope
