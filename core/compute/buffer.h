#pragma once

#include "events.h"
#include "raw_buffer.h"

#include <span>

namespace kernelscope {

/// A range of a buffer, mapped into host memory until the last copy of this object is destroyed. No kernel
/// may use the buffer meanwhile.
template <class T>
class Mapping {
public:
    Mapping() = default;
    Mapping(std::shared_ptr<void> memory, std::size_t size) : m_memory(std::move(memory)), m_size(size) {}

    T* data() const { return static_cast<T*>(m_memory.get()); }
    std::size_t size() const { return m_size; }
    T* begin() const { return data(); }
    T* end() const { return data() + m_size; }
    T& operator[](std::size_t index) const { return data()[index]; }

private:
    std::shared_ptr<void> m_memory;
    std::size_t m_size = 0;
};

/// Elements in device memory. Copies share them, and any thread may use them: commands go in order through
/// the queue of the buffer's runtime. Offsets and counts are in elements. A call that returns an event
/// only queues its command.
template <Element T, Access A = Access::ReadWrite>
class Buffer {
public:
    using value_type = T;
    static constexpr Access access = A;
    static constexpr bool writable = A != Access::ReadOnly;

    /// Makes a buffer of `count` zeros.
    Buffer(const Runtime& runtime, std::size_t count, BufferFlags flags = {})
        requires writable
        : m_raw(runtime, detail::elementType<T>(), A, count, nullptr, flags) {}
    Buffer(const Runtime& runtime, std::span<const T> values, BufferFlags flags = {})
        : m_raw(runtime, detail::elementType<T>(), A, values.size(), values.data(), flags) {}
    Buffer(const Runtime& runtime, std::initializer_list<T> values) : Buffer(runtime, std::span(values)) {}
    /// Wraps a buffer that was made through CLHPP, and shares its ownership.
    Buffer(const Runtime& runtime, const cl::Buffer& buffer)
        : m_raw(runtime, detail::elementType<T>(), A, buffer) {}
    /// A ReadWrite buffer converts to a ReadOnly or WriteOnly one, but not the other way.
    template <Access Other>
        requires(Other == Access::ReadWrite && A != Other)
    Buffer(const Buffer<T, Other>& other) : m_raw(other.raw()) {}

    std::size_t size() const { return m_raw.size(); }
    const Runtime& runtime() const { return m_raw.runtime(); }
    const cl::Buffer& handle() const { return m_raw.handle(); }
    /// For the library's own use.
    const detail::RawBuffer& raw() const { return m_raw; }

    /// The same memory, used through another queue of its context.
    Buffer on(const Runtime& runtime) const { return Buffer(m_raw.on(runtime)); }
    /// Part of the same memory. The offset must suit CL_DEVICE_MEM_BASE_ADDR_ALIGN.
    Buffer subBuffer(std::size_t offset, std::size_t count = toEnd) const {
        return Buffer(m_raw.subBuffer(offset, count));
    }
    /// Keeps out other tasks that take this lock, so that several commands act as one. Copies and sub-buffers
    /// share the lock.
    [[nodiscard]] std::unique_lock<std::mutex> lock() const { return std::unique_lock(m_raw.mutex()); }

    std::vector<T> read(std::size_t offset = 0, std::size_t count = toEnd, const WaitList& after = {}) const {
        std::vector<T> values(m_raw.checked(offset, count));
        waitFor(enqueueRead(values, offset, after));
        return values;
    }
    QFuture<std::vector<T>> readAsync(std::size_t offset = 0, std::size_t count = toEnd,
                                      const WaitList& after = {}) const {
        const auto values = std::make_shared<std::vector<T>>(m_raw.checked(offset, count));
        return detail::futureResult(enqueueRead(*values, offset, after), values);
    }
    /// `values` must stay alive until the event has completed.
    [[nodiscard]] cl::Event enqueueRead(std::span<T> values, std::size_t offset = 0,
                                        const WaitList& after = {}) const {
        return m_raw.read(values.data(), offset, values.size(), after);
    }

    void write(std::span<const T> values, std::size_t offset = 0, const WaitList& after = {}) const
        requires writable
    {
        waitFor(enqueueWrite(values, offset, after));
    }
    /// `values` must stay alive until the event has completed.
    [[nodiscard]] cl::Event enqueueWrite(std::span<const T> values, std::size_t offset = 0,
                                         const WaitList& after = {}) const
        requires writable
    {
        return m_raw.write(values.data(), offset, values.size(), after);
    }
    cl::Event fill(const T& value, std::size_t offset = 0, std::size_t count = toEnd,
                   const WaitList& after = {}) const
        requires writable
    {
        return m_raw.fill(&value, offset, count, after);
    }
    template <Access Target>
        requires(Target != Access::ReadOnly)
    cl::Event copyTo(const Buffer<T, Target>& target, std::size_t offset = 0, std::size_t targetOffset = 0,
                     std::size_t count = toEnd, const WaitList& after = {}) const {
        return m_raw.copyTo(target.raw(), offset, targetOffset, count, after);
    }

    /// The region's elements, row after row.
    std::vector<T> readRect(const Region& region, Pitch pitch, const WaitList& after = {}) const {
        std::vector<T> values(m_raw.checked(region, pitch));
        m_raw.readRect(values.data(), region, pitch, after);
        return values;
    }
    void writeRect(std::span<const T> values, const Region& region, Pitch pitch,
                   const WaitList& after = {}) const
        requires writable
    {
        m_raw.writeRect(values.data(), values.size(), region, pitch, after);
    }
    template <Access Target>
        requires(Target != Access::ReadOnly)
    cl::Event copyRectTo(const Buffer<T, Target>& target, const Region& region, Pitch pitch,
                         const Region& targetRegion, Pitch targetPitch, const WaitList& after = {}) const {
        return m_raw.copyRectTo(target.raw(), region, pitch, targetRegion, targetPitch, after);
    }

    Mapping<const T> mapRead(std::size_t offset = 0, std::size_t count = toEnd,
                             const WaitList& after = {}) const {
        return mapNow<const T>(offset, count, after);
    }
    Mapping<T> mapWrite(std::size_t offset = 0, std::size_t count = toEnd, const WaitList& after = {}) const
        requires writable
    {
        return mapNow<T>(offset, count, after);
    }
    /// The future holds a copy of the mapping, unless that is taken with takeResult().
    QFuture<Mapping<const T>> mapReadAsync(std::size_t offset = 0, std::size_t count = toEnd,
                                           const WaitList& after = {}) const {
        return mapLater<const T>(offset, count, after);
    }
    QFuture<Mapping<T>> mapWriteAsync(std::size_t offset = 0, std::size_t count = toEnd,
                                      const WaitList& after = {}) const
        requires writable
    {
        return mapLater<T>(offset, count, after);
    }

private:
    explicit Buffer(detail::RawBuffer raw) : m_raw(std::move(raw)) {}

    template <class Item>
    std::pair<Mapping<Item>, cl::Event> enqueueMap(std::size_t offset, std::size_t count,
                                                   const WaitList& after) const {
        cl::Event mapped;
        count = m_raw.checked(offset, count);
        Mapping<Item> mapping(m_raw.map(!std::is_const_v<Item>, offset, count, after, mapped), count);
        return {std::move(mapping), mapped};
    }
    template <class Item>
    Mapping<Item> mapNow(std::size_t offset, std::size_t count, const WaitList& after) const {
        const auto [mapping, mapped] = enqueueMap<Item>(offset, count, after);
        waitFor(mapped);
        return mapping;
    }
    template <class Item>
    QFuture<Mapping<Item>> mapLater(std::size_t offset, std::size_t count, const WaitList& after) const {
        auto [mapping, mapped] = enqueueMap<Item>(offset, count, after);
        return detail::futureResult(mapped, std::make_shared<Mapping<Item>>(std::move(mapping)));
    }

    detail::RawBuffer m_raw;
};

template <std::ranges::contiguous_range Values>
Buffer(const Runtime&, const Values&, BufferFlags = {}) -> Buffer<std::ranges::range_value_t<Values>>;

} // namespace kernelscope
