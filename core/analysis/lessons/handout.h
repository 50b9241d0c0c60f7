#pragma once

#include "core/analysis/lessons/lesson.h"
#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// Writes the lesson into `folder` without its solution, its further inputs and its job's versions, so that
/// learners can still mark their answers on the job's own. Refuses where the solution fails or the starter
/// passes. Gives the paths, and writes as exportJob() does. Blocks.
QStringList exportHandout(TaskContext& context, const Lesson& lesson, const QList<DeviceInfo>& devices,
                          const QString& folder);

} // namespace kernelscope
