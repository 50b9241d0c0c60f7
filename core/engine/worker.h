#pragma once

#include "core/engine/protocol/messages.h"
#include "core/engine/protocol/system.h"

#include <QSet>

namespace kernelscope {

/// The engine's end of one worker process. Belongs to the thread that made it.
class Worker {
public:
    /// Starts a process that sees only `driver`.
    Worker(const QString& driver, const QMap<QString, QString>& environment, const protocol::Open& open);

    void send(const protocol::Request& request, int attached = -1);
    /// Never waits. After a damaged message the worker is lost.
    std::optional<protocol::Reply> receive();
    /// How many requests still await their last reply.
    int outstanding() const { return m_outstanding; }

    os::Capture& output() { return m_child.output; }
    os::Capture& errors() { return m_child.errors; }
    /// What to wait on for a reply.
    int descriptor() const { return m_child.socket.descriptor(); }

    void kill();
    /// It has died, or was killed, and must be replaced.
    bool isLost() const { return m_lost; }
    /// For a lost worker: the signal that ended it, or minus its exit code.
    int ending() { return m_child.reap(); }

    /// The blocks that it has mapped.
    QSet<qint64> blocks;

private:
    os::Child m_child;
    int m_outstanding;
    bool m_lost = false;
};

/// "segmentation fault", "exit code 3"
QString endingText(int ending);

} // namespace kernelscope
