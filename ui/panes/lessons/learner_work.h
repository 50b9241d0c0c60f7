#pragma once

#include "core/analysis/lessons/lesson.h"

// A learner's own copy of each lesson, and their progress. The lesson's folder is never written to.
namespace kernelscope {

/// The path of the learner's copy of the job, whether or not it exists yet.
QString learnerJobPath(const Lesson& lesson);
QString learnerAnswerPath(const Lesson& lesson);

/// Writes the job afresh, and the starter unless there is an answer already. Throws.
void prepareLearnerCopy(const Lesson& lesson);

bool hasPassed(const Lesson& lesson);
void rememberPassed(const Lesson& lesson);

} // namespace kernelscope
