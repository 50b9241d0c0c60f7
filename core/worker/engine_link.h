#pragma once

#include "core/platform/child_process.h"
#include "core/protocol/messages.h"

#include <mutex>

namespace kernelscope {

/// The worker's end of the link. One thread reads requests, and any may reply. It lives as long as the
/// process.
class EngineLink {
public:
    explicit EngineLink(os::ChildProcess::PipeEnd end);

    /// Waits for one. Ends the process once the engine has gone.
    protocol::Request nextRequest();
    /// The descriptor that came with the latest Attach.
    os::Descriptor takeAttached() { return m_pipe.takeAttached(); }
    /// Waits until the link has taken all of it.
    void reply(const protocol::Reply& reply);
    /// Makes sure that all that kernels have printed reaches the engine before the next reply.
    void flushPrinted();

private:
    void forwardPrinted(bool all);

    os::MessagePipe m_pipe;
    std::mutex m_replying;
    /// Only where stdout is the link. Otherwise the engine captures it.
    std::optional<os::OutputCapture> m_printed;
    std::mutex m_forwarding;
};

} // namespace kernelscope
