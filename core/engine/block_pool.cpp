#include "core/engine/block_pool.h"

#include "core/model/input_limits.h"

namespace kernelscope {

BlockPointer BlockPool::acquire(qint64 bytes) {
    for (Entry& entry : m_entries) {
        if (entry.isFree() && entry.block->memory.bytes() == bytes) {
            // Pairs with the release in the last holder's destructor.
            std::atomic_thread_fence(std::memory_order_acquire);
            entry.lastRun = m_run;
            return entry.block;
        }
    }
    dropIdle(1);
    double total = double(bytes);
    for (const Entry& entry : m_entries)
        total += double(entry.block->memory.bytes());
    requireHostMemory("Reading the results back", total);
    m_entries.append({std::make_shared<const Block>(++m_nextId, bytes), m_run});
    return m_entries.last().block;
}

bool BlockPool::contains(qint64 id) const {
    return std::ranges::any_of(m_entries, [&](const Entry& entry) { return entry.block->id == id; });
}

qsizetype BlockPool::inUse(qint64 bytes) const {
    return std::ranges::count_if(m_entries, [&](const Entry& entry) {
        return !entry.isFree() && entry.block->memory.bytes() == bytes;
    });
}

void BlockPool::startRun() {
    ++m_run;
    dropIdle(8);
}

void BlockPool::dropIdle(qint64 runs) {
    m_entries.removeIf([&](const Entry& entry) { return entry.isFree() && m_run - entry.lastRun >= runs; });
}

Array arrayIn(const BlockPointer& block, const protocol::BufferLayout& layout) {
    return {layout.type, layout.shape, {block, block->memory.data()}};
}

} // namespace kernelscope
