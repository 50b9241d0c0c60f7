#pragma once

#include "core/engine/links/host_buffer.h"
#include "core/engine/links/link_clock.h"
#include "core/platform/child_process.h"

#include <QHash>

namespace kernelscope {

/// The engine's end of the link to one worker process. No call waits. Belongs to the thread that made it.
///
/// There are two kinds. The usual link is a socket, and the worker maps host buffers as shared memory. A byte
/// link is the stdin and stdout of any command, and their contents travel in messages. Callers see no
/// difference but speed.
class WorkerLink {
public:
    /// With a `command`, a byte link to the worker that it starts.
    WorkerLink(const QStringList& command, const protocol::Open& open);

    /// Lets later requests name `buffer` as a block.
    void introduce(const HostBufferPointer& buffer);
    /// Lets the worker free its side of the host buffers that are gone.
    void forgetFreedBuffers();
    /// The next part of the contents of `buffer`, from `offset`. Gives the next offset; the end is bytes().
    qint64 sendContents(const HostBuffer& buffer, qint64 offset);
    void send(const protocol::Request& request);
    /// The next reply that is for the caller. After a damaged message the worker is lost.
    std::optional<protocol::Reply> receive();
    /// Moves bytes both ways, and keeps the replies for receive().
    void pump();
    void addTo(os::WaitSet& set) const;

    /// Some request still awaits its reply, and has not been abandoned.
    bool isAwaited() const { return m_unanswered > m_abandoned; }
    /// Drops the replies to all requests so far. None of them may be a read.
    void abandonRequests() { m_abandoned = m_unanswered; }
    bool isWorkingOnAbandoned() const { return m_abandoned > 0; }
    bool knows(const HostBuffer& buffer) const { return m_buffers.contains(buffer.id()); }
    qint64 unsentBytes() const { return m_child.pipe.unsentBytes(); }
    /// Seconds from a request to its answer, if the worker took no time. 0 for the usual link.
    double roundTrip() const { return m_clock.roundTrip(); }

    /// The next whole lines that kernels printed, or that the driver did. With `all`, an unfinished one too.
    QByteArray takePrinted(bool fromDriver, bool all);

    void kill();
    /// It has died, or was killed, and must be replaced.
    bool isLost() const { return m_lost; }
    /// For a lost worker: see os::ChildProcess::reap().
    int ending() { return m_child.reap(); }

private:
    bool maps(const HostBuffer& buffer) const { return !m_isByteLink && buffer.sharedMemory(); }
    void take(protocol::Reply reply);
    void store(const protocol::BlockData& data);

    const bool m_isByteLink;
    os::ChildProcess m_child;
    LinkClock m_clock;
    QHash<qint64, std::weak_ptr<const HostBuffer>> m_buffers;
    std::deque<protocol::Reply> m_replies;
    QByteArray m_printed;
    int m_unanswered = 0;
    int m_abandoned = 0;
    /// The last pump() may have left messages behind.
    bool m_hasMore = false;
    bool m_lost = false;
};

/// The worker program that belongs to this one.
QString workerProgram();

} // namespace kernelscope
