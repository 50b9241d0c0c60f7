#pragma once

#include "core/analysis/lessons/marking.h"

namespace kernelscope {

/// The input to try with whyNoAnswerCanPass() after an answer has ended with `error`, or else with `marking`.
/// Empty where the answer is plainly to blame, as for a syntax error, or where no run of it has failed.
std::optional<LessonInput> inputInDoubt(const Marking& marking, const std::optional<Error>& error);

/// Runs the lesson's own code on `input` just as an answer would run at `place`, in workers of its own. If
/// that fails too, the lesson or the machine is at fault, and this returns the cause. Blocks.
std::optional<Error> whyNoAnswerCanPass(const TaskContext& context, AnswerKey& key, const AnswerPlace& place,
                                        const LessonInput& input);

} // namespace kernelscope
