#pragma once

#include "core/model/fill.h"
#include "core/model/run_event.h"

namespace kernelscope {

/// Passes where |actual - expected| <= tolerance * max(1, |expected|), or both are the same infinity or NaN.
CheckResult runCheck(const Job& job, const Check& check, const Array& actual, Scope& scope,
                     const Checkpoint& checkpoint);

/// One sentence.
QString verdictOf(const CheckResult& check);

/// Over every number in the buffer. A NaN among them makes the result NaN.
ReductionResult reduce(const Reduction& reduction, const Array& array, const Checkpoint& checkpoint);

} // namespace kernelscope
