#include "core/engine/hosts/sent_fields.h"

#include <QCryptographicHash>

namespace kernelscope {

protocol::ToWorker SentFields::shortened(qint64 worker, const QByteArray& request) {
    constexpr qint64 shortestKept = 256;
    constexpr qint64 mostKept = 256 << 20;
    const auto [offset, length] = protocol::longestField(request);
    if (length < shortestKept)
        return {worker, request};

    const QByteArray field = request.sliced(offset, length);
    protocol::ToWorker message{.worker = worker,
                               .before = request.first(offset),
                               .digest = QCryptographicHash::hash(field, QCryptographicHash::Blake2b_160),
                               .after = request.sliced(offset + length)};
    if (m_digests.contains(message.digest))
        return message;
    message.field = field;
    m_digests.insert(message.digest);
    m_order.emplace_back(message.digest, length);
    for (m_bytes += length; m_bytes > mostKept; m_order.pop_front()) {
        const auto& [digest, bytes] = m_order.front();
        m_digests.remove(digest);
        m_bytes -= bytes;
        message.forgotten << digest;
    }
    return message;
}

} // namespace kernelscope
