#pragma once

#include "core/analysis/lessons/marking.h"

namespace kernelscope {

/// "N = 40, factor = 7": the parameters that differ between the lesson's inputs.
QString lessonInputText(const Lesson& lesson, const LessonInput& input);

/// Runs an AnswerJob's request for `input`, and compares the results. Blocks; throws as markAnswer() does.
Trial runTrial(TaskContext& context, AnswerKey& key, RunRequest request, const LessonInput& input);

} // namespace kernelscope
