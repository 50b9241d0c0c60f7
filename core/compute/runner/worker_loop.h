#pragma once

namespace kernelscope {

/// All that a worker process does. It ends with its socket, whatever the device is doing.
[[noreturn]] void runWorker();

} // namespace kernelscope
