#pragma once

#include "core/engine/protocol/messages.h"
#include "core/engine/protocol/system.h"

namespace kernelscope {

/// Shared memory for one whole buffer. A device's read lands in it, and the consumer's Array is that memory.
struct Block {
    Block(qint64 id, qint64 bytes) : id(id), memory(bytes) {}

    const qint64 id;
    const os::SharedMemory memory;
};

using BlockPointer = std::shared_ptr<const Block>;

/// Reuses blocks that nobody holds any more, since mapping and pinning one costs more than filling it.
/// Belongs to the engine's thread; the blocks may be dropped on any.
class BlockPool {
public:
    BlockPointer acquire(qint64 bytes);
    bool contains(qint64 id) const;
    /// How many blocks of this size are held by others.
    qsizetype inUse(qint64 bytes) const;
    /// Frees the blocks that have lain idle for a few runs.
    void startRun();

private:
    struct Entry {
        BlockPointer block;
        qint64 lastRun = 0;

        bool isFree() const { return block.use_count() == 1; }
    };

    void dropIdle(qint64 runs);

    QList<Entry> m_entries;
    qint64 m_nextId = 0;
    qint64 m_run = 0;
};

Array arrayIn(const BlockPointer& block, const protocol::BufferLayout& layout);

} // namespace kernelscope
