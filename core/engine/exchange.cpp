#include "core/engine/exchange.h"

namespace kernelscope {

Exchange::Exchange(Crew& crew, BlockPool& pool, Ledger& ledger, BufferWhereabouts& whereabouts,
                   BufferLayouts layouts)
    : m_crew(crew),
      m_pool(pool),
      m_ledger(ledger),
      m_whereabouts(whereabouts),
      m_layouts(std::move(layouts)) {}

qint64 Exchange::bytesOf(const QString& buffer) const {
    const protocol::BufferLayout layout = m_layouts[buffer];
    return elementCount(layout.shape) * layout.type.bytes;
}

Blocks Exchange::blocksFor(const QStringList& buffers) {
    Blocks blocks;
    for (const QString& buffer : buffers)
        m_crew.share(**blocks.insert(buffer, m_pool.acquire(bytesOf(buffer))), m_pool);
    return blocks;
}

bool Exchange::hasRoomFor(const QStringList& buffers) const {
    // The final result, the frame on show, the one being drawn, and one on its way.
    constexpr qsizetype framesAtOnce = 4;
    return std::ranges::all_of(buffers, [&](const QString& buffer) {
        const auto alike = std::ranges::count_if(
            buffers, [&](const QString& other) { return bytesOf(other) == bytesOf(buffer); });
        return m_pool.inUse(bytesOf(buffer)) < framesAtOnce * alike;
    });
}

QList<protocol::Transfer> Exchange::wholeTransfers(const Blocks& blocks) const {
    QList<protocol::Transfer> transfers;
    for (const auto [buffer, block] : blocks.asKeyValueRange())
        transfers.append({buffer, block->id, 0, elementCount(m_layouts[buffer].shape)});
    return transfers;
}

QList<Piece> Exchange::gather(const Blocks& blocks) {
    QList<Piece> pieces;
    QMap<int, protocol::Execute> requests;
    for (const protocol::Transfer& all : wholeTransfers(blocks)) {
        const Whereabouts& where = m_whereabouts[all.buffer];
        QList<Whereabouts::Part> parts = where.parts;
        if (!where.whole.isEmpty())
            parts = {{std::ranges::min(where.whole), {0, all.count}}};
        for (const auto& [device, elements] : parts) {
            requests[device].reads.append({all.buffer, all.block, elements.first, elements.count});
            pieces.append({all.buffer, elements.first, elements.count, device});
        }
    }
    for (const auto [device, request] : requests.asKeyValueRange())
        m_crew.send(device, request);
    awaitAll();
    return pieces;
}

void Exchange::spread(const QStringList& buffers, int devices) {
    for (const QString& buffer : buffers) {
        Whereabouts& where = m_whereabouts[buffer];
        Blocks block;
        for (int device = 0; device < devices; ++device) {
            if (where.whole.contains(device))
                continue;
            if (block.isEmpty()) {
                block = blocksFor({buffer});
                gather(block);
            }
            m_crew.send(device, protocol::Execute{.uploads = wholeTransfers(block)});
            where.whole.insert(device);
        }
        awaitAll();
    }
}

void Exchange::awaitAll() {
    for (const Crew::Answer& answer : m_crew.awaitAll())
        if (const auto* done = std::get_if<protocol::Done>(&answer.reply))
            m_ledger.add(answer.device, *done, 0);
}

} // namespace kernelscope
