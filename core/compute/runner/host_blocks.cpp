#include "core/compute/runner/host_blocks.h"

namespace kernelscope {

void HostBlocks::attach(qint64 id, os::Descriptor descriptor, qint64 bytes) {
    constexpr qint64 leastWorthPinning = 64 << 10;
    auto block = std::make_unique<Mapped>(std::move(descriptor), bytes);
    if (m_pins && bytes >= leastWorthPinning) {
        cl_int status = CL_SUCCESS;
        const cl::CommandQueue& queue = m_runtime.queue();
        cl_mem wrapper =
            clCreateBuffer(m_runtime.context()(), CL_MEM_USE_HOST_PTR, bytes, block->memory.data(), &status);
        // Where the device has no room for the wrapper, reads are only slower.
        void* mapped = wrapper ? clEnqueueMapBuffer(queue(), wrapper, CL_TRUE, CL_MAP_READ, 0, bytes, 0,
                                                    nullptr, nullptr, &status)
                               : nullptr;
        block->pin = {mapped, [queue, wrapper](void* address) {
                          if (address)
                              clEnqueueUnmapMemObject(queue(), wrapper, address, 0, nullptr, nullptr);
                          clFinish(queue());
                          if (wrapper)
                              clReleaseMemObject(wrapper);
                      }};
    }
    const std::lock_guard lock(m_mutex);
    m_blocks[id] = std::move(block);
}

void HostBlocks::detach(qint64 id) {
    const std::lock_guard lock(m_mutex);
    m_blocks.erase(id);
}

std::byte* HostBlocks::data(qint64 id) const {
    const std::lock_guard lock(m_mutex);
    return m_blocks.at(id)->memory.data();
}

} // namespace kernelscope
