#include "core/engine/links/worker_link.h"

#include "core/platform/clock.h"
#include "core/protocol/wire.h"

#include <QCoreApplication>

#include <cstring>

namespace kernelscope {

WorkerLink::WorkerLink(const QStringList& command, const protocol::Open& open)
    : m_isByteLink(!command.isEmpty()),
      m_child(m_isByteLink ? command : QStringList{workerProgram(), "--serve"},
              m_isByteLink ? os::ChildProcess::PipeEnd::StandardStreams : os::ChildProcess::PipeEnd::Socket) {
    // Each large host buffer takes a descriptor.
    os::raiseDescriptorLimit();
    send(open);
}

void WorkerLink::introduce(const HostBufferPointer& buffer) {
    m_buffers.insert(buffer->id(), buffer);
    m_child.pipe.send(protocol::encode(protocol::Attach{buffer->id(), buffer->bytes(), maps(*buffer)}),
                      maps(*buffer) ? buffer->sharedMemory() : nullptr);
}

void WorkerLink::forgetFreedBuffers() {
    m_buffers.removeIf([this](const auto& known) {
        const bool freed = known.value().expired();
        if (freed)
            send(protocol::Detach{known.key()});
        return freed;
    });
}

qint64 WorkerLink::sendContents(const HostBuffer& buffer, qint64 offset) {
    if (maps(buffer))
        return buffer.bytes();
    const qint64 count = std::min(protocol::BlockData::mostBytes, buffer.bytes() - offset);
    send(protocol::BlockData{
        buffer.id(), offset, {reinterpret_cast<const char*>(buffer.data()) + offset, count}});
    return offset + count;
}

void WorkerLink::send(const protocol::Request& request) {
    // Once a run, since a worker that has only just started answers late.
    if (m_isByteLink && std::holds_alternative<protocol::Compile>(request))
        m_child.pipe.send(protocol::encode(protocol::Ping{os::now()}));
    m_unanswered += int(protocol::getsReply(request));
    m_child.pipe.send(protocol::encode(request));
}

void WorkerLink::pump() {
    // A worker may talk for ever, and Stop must still be noticed.
    constexpr int messagesAtOnce = 64;
    m_hasMore = true;
    m_child.pipe.flush();
    try {
        for (int i = 0; i < messagesAtOnce && !m_lost; ++i) {
            const std::optional<QByteArray> bytes = m_child.pipe.receive();
            if (!bytes) {
                m_lost = m_child.pipe.isClosed();
                m_hasMore = false;
                return;
            }
            take(protocol::decodeReply(*bytes));
        }
    } catch (const Error&) {
        kill();
    }
}

void WorkerLink::take(protocol::Reply reply) {
    using namespace protocol;
    if (const auto* data = std::get_if<BlockData>(&reply))
        return store(*data);
    if (const auto* printed = std::get_if<PrintedLines>(&reply)) {
        m_printed += printed->lines;
    } else if (const auto* pong = std::get_if<Pong>(&reply)) {
        m_clock.add(*pong, os::now());
        if (m_clock.pongs() == 1)
            send(Ping{os::now()});
    } else {
        m_replies.push_back(std::move(reply));
    }
}

void WorkerLink::store(const protocol::BlockData& data) {
    const HostBufferPointer buffer = m_buffers.value(data.block).lock();
    if (!buffer || buffer->isInput() || data.offset < 0 || data.offset > buffer->bytes() - data.bytes.size())
        protocol::damaged();
    std::memcpy(buffer->data() + data.offset, data.bytes.constData(), data.bytes.size());
}

std::optional<protocol::Reply> WorkerLink::receive() {
    if (m_replies.empty())
        pump();
    while (!m_replies.empty()) {
        protocol::Reply reply = std::move(m_replies.front());
        m_replies.pop_front();
        const bool abandoned = m_abandoned > 0;
        if (m_unanswered == 0 || (abandoned && std::holds_alternative<protocol::Failed>(reply))) {
            kill();
            break;
        }
        if (protocol::endsRequest(reply)) {
            --m_unanswered;
            m_abandoned -= int(abandoned);
        }
        if (abandoned)
            continue;
        std::visit(
            [this](auto& held) {
                if constexpr (requires { held.spans; })
                    m_clock.moveToOurClock(held.spans);
            },
            reply);
        return reply;
    }
    return std::nullopt;
}

void WorkerLink::addTo(os::WaitSet& set) const {
    if (m_lost)
        return;
    if (m_hasMore)
        set.skipWaiting();
    m_child.pipe.watchInput(set);
    if (unsentBytes() > 0)
        m_child.pipe.watchOutput(set);
}

QByteArray WorkerLink::takePrinted(bool fromDriver, bool all) {
    if (fromDriver)
        return m_child.errors.takeLines(all);
    return m_isByteLink ? std::exchange(m_printed, {}) : m_child.output.takeLines(all);
}

void WorkerLink::kill() {
    m_child.kill();
    m_replies.clear();
    m_lost = true;
}

QString workerProgram() {
    return QCoreApplication::applicationDirPath() + "/kernelscope-worker";
}

} // namespace kernelscope
