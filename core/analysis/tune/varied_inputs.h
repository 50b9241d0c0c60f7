#pragma once

#include "core/engine/run_request.h"
#include "core/model/run_event.h"

namespace kernelscope {

/// The request's job with varied values in what the user left unset: buffers that kernels read but nothing
/// fills, and floating arguments that were assumed. On zeros and ones, most wrong kernels are right.
Job withVariedInputs(const RunRequest& request, const Built& built);

} // namespace kernelscope
