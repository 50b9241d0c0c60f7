#pragma once

#include "core/platform/child_process.h"

namespace kernelscope {

/// All that a worker process does. It ends when its link closes, whatever the device is doing.
[[noreturn]] void runWorker(os::ChildProcess::PipeEnd end);

} // namespace kernelscope
