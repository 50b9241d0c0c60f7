#pragma once

#include "runtime.h"

#include <mutex>

namespace kernelscope {

enum class Access {
    ReadOnly = CL_MEM_READ_ONLY,   ///< Nothing changes it: neither a kernel nor the host.
    WriteOnly = CL_MEM_WRITE_ONLY, ///< Kernels write it and do not read it; the host may do both.
    ReadWrite = CL_MEM_READ_WRITE,
};

enum class BufferFlag {
    Uninitialized = 1, ///< Skips the filling with zeros.
    Pinned = 2,        ///< In host memory that the device reaches quickly (CL_MEM_ALLOC_HOST_PTR).
};
using BufferFlags = QFlags<BufferFlag>;
Q_DECLARE_OPERATORS_FOR_FLAGS(BufferFlags)

/// A box of elements or pixels.
struct Region {
    std::size_t x = 0, y = 0, z = 0;
    std::size_t width = 1, height = 1, depth = 1;

    std::size_t count() const { return width * height * depth; }
};

/// How a buffer is seen as rows and slices, in elements. Without `slice` it is one slice.
struct Pitch {
    std::size_t row = 0;
    std::size_t slice = 0;
};

/// Pass this as a count to mean all elements from the offset to the end.
inline constexpr std::size_t toEnd = SIZE_MAX;

namespace detail {

/// The untyped work of Buffer<T>, with every range checked. Offsets and counts are in elements.
class RawBuffer {
public:
    RawBuffer(const Runtime& runtime, ElementType type, Access access, std::size_t count, const void* data,
              BufferFlags flags);
    RawBuffer(const Runtime& runtime, ElementType type, Access access, const cl::Buffer& buffer);

    const Runtime& runtime() const { return m_runtime; }
    const cl::Buffer& handle() const { return m_buffer; }
    ElementType type() const { return m_type; }
    std::size_t size() const { return m_size; }
    std::mutex& mutex() const { return *m_mutex; }

    /// `count`, with toEnd resolved. Throws where the range does not lie within the buffer.
    std::size_t checked(std::size_t offset, std::size_t count) const;
    /// The elements of `region`. Throws where it does not lie within the buffer.
    std::size_t checked(const Region& region, Pitch pitch) const;

    RawBuffer on(const Runtime& runtime) const;
    RawBuffer subBuffer(std::size_t offset, std::size_t count) const;
    cl::Event read(void* data, std::size_t offset, std::size_t count, const WaitList& after) const;
    cl::Event write(const void* data, std::size_t offset, std::size_t count, const WaitList& after) const;
    cl::Event fill(const void* value, std::size_t offset, std::size_t count, const WaitList& after) const;
    cl::Event copyTo(const RawBuffer& target, std::size_t offset, std::size_t targetOffset, std::size_t count,
                     const WaitList& after) const;
    void readRect(void* data, const Region& region, Pitch pitch, const WaitList& after) const;
    void writeRect(const void* data, std::size_t count, const Region& region, Pitch pitch,
                   const WaitList& after) const;
    cl::Event copyRectTo(const RawBuffer& target, const Region& region, Pitch pitch,
                         const Region& targetRegion, Pitch targetPitch, const WaitList& after) const;
    /// The memory is valid once `mapped` has completed, and is unmapped with the last copy of the pointer.
    std::shared_ptr<void> map(bool writable, std::size_t offset, std::size_t count, const WaitList& after,
                              cl::Event& mapped) const;

private:
    Runtime m_runtime;
    cl::Buffer m_buffer; ///< Null for no elements, which OpenCL cannot allocate.
    ElementType m_type;
    std::size_t m_size;
    std::shared_ptr<std::mutex> m_mutex = std::make_shared<std::mutex>();
};

void requireSameContext(const Runtime& a, const Runtime& b);

} // namespace detail
} // namespace kernelscope
