#pragma once

namespace kernelscope {

/// How a run moves its buffers. All but the first are for timing transfers.
enum class Transfers {
    AsNeeded,
    Repeated, ///< Sends the first contents again, even where the device still has them.
    Ordinary, ///< Likewise, and reads back into ordinary memory.
    Pinned,   ///< Likewise, both ways through memory that the driver allocated (CL_MEM_ALLOC_HOST_PTR).
};

} // namespace kernelscope
