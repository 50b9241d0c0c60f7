#pragma once

#include "core/engine/crew.h"
#include "core/engine/ledger.h"
#include "core/engine/split_layout.h"
#include "core/engine/whereabouts.h"

namespace kernelscope {

using Blocks = QMap<QString, BlockPointer>;

/// Moves a prepared job's buffers from devices to the host, and between devices. Belongs to the engine's
/// thread.
class Exchange {
public:
    Exchange(Crew& crew, BlockPool& pool, Ledger& ledger, BufferWhereabouts& whereabouts,
             BufferLayouts layouts);

    const BufferLayouts& layouts() const { return m_layouts; }
    Whereabouts& operator[](const QString& buffer) { return m_whereabouts[buffer]; }

    /// A block for each buffer, which the workers are told to map.
    Blocks blocksFor(const QStringList& buffers);
    /// Whether the consumer has let go of enough earlier frames to be given another.
    bool hasRoomFor(const QStringList& buffers) const;
    QList<protocol::Transfer> wholeTransfers(const Blocks& blocks) const;

    /// Reads each buffer into its block from wherever it is, and waits. Gives the pieces that were read.
    QList<Piece> gather(const Blocks& blocks);
    /// Makes sure that the first `devices` devices have all of `buffers`.
    void spread(const QStringList& buffers, int devices);

    /// Waits for all requests, and books their time.
    void awaitAll();

private:
    qint64 bytesOf(const QString& buffer) const;

    Crew& m_crew;
    BlockPool& m_pool;
    Ledger& m_ledger;
    BufferWhereabouts& m_whereabouts;
    const BufferLayouts m_layouts;
};

} // namespace kernelscope
