#pragma once

#include "core/platform/child_process.h"
#include "core/protocol/reader_messages.h"

#include <functional>
#include <list>
#include <memory>

namespace kernelscope {

/// Asks the reader program about OpenCL C. That is a process of its own, so odd source can neither crash nor
/// hang the caller. It starts when first needed. Belongs to one thread.
class SourceReader {
public:
    /// Starts the work, so that the caller can do other things before it needs the answer.
    void askAhead(const protocol::ReaderRequest& request);
    /// Waits for the answer, and calls `checkpoint` meanwhile, which may throw. A crash or a hang of the
    /// reader gives Unreadable. The latest answers are remembered.
    protocol::ReaderReply answer(const protocol::ReaderRequest& request,
                                 const std::function<void()>& checkpoint);

private:
    struct Question {
        QByteArray request;
        std::optional<protocol::ReaderReply> reply;
    };

    Question& ask(const protocol::ReaderRequest& request);
    void restart();

    std::unique_ptr<os::ChildProcess> m_process;
    /// Oldest first. Those without a reply have been sent.
    std::list<Question> m_questions;
};

} // namespace kernelscope
