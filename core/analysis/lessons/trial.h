#pragma once

#include "core/analysis/lessons/marking.h"

namespace kernelscope {

/// "N = 40, factor = 7": the parameters that differ between the lesson's inputs.
QString lessonInputText(const Lesson& lesson, const LessonInput& input);

/// Runs the answer on one input and compares its results. With `seconds`, also gives its kernels' time.
/// Blocks; throws as markAnswer() does.
Trial runTrial(TaskContext& context, AnswerKey& key, const AnswerJob& job, const LessonInput& input,
               double* seconds = nullptr);

} // namespace kernelscope
