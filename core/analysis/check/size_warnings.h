#pragma once

#include "core/analysis/check/findings.h"
#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// A warning for each line that reads the part of a buffer which was only guessed so as to fit a likely slip.
/// The source gives only a bound, so a watched run without those parts shows whether they are really read.
/// Blocks, and throws TaskStopped.
QList<Finding> sizeWarnings(TaskContext& context, const RunRequest& request, const ProgramText& text);

} // namespace kernelscope
