#pragma once

#include <chrono>

namespace kernelscope::os {

/// Seconds on a clock that all processes of one machine share.
inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace kernelscope::os
