#pragma once

#include "core/model/chunks.h"
#include "core/model/job.h"
#include "core/model/run_event.h"

namespace kernelscope {

/// Over every number in the buffer. A NaN among them makes the result NaN.
ReductionResult reduce(const Reduction& reduction, const Array& array, const Checkpoint& checkpoint = {});

} // namespace kernelscope
