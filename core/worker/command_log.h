#pragma once

#include "core/compute/opencl.h"
#include "core/protocol/messages.h"

#include <deque>

namespace kernelscope {

/// Turns queued commands into the spans of a timeline, in bounded memory. One thread uses it at a time.
class CommandLog {
public:
    /// `queued` is os::now() just before the command was.
    void add(Span::Kind kind, const QString& name, double queued, const cl::Event& event);
    /// Launches that have no events of their own, up to `marker`. All such make one span, on the wall clock.
    void addUntimedLaunches(const cl::Event& marker);
    void addItems(double items) { m_done.items += items; }

    /// Waits until at most `left` commands are unfinished.
    void awaitAllBut(std::size_t left);
    /// Waits for all.
    protocol::Done finish();

private:
    struct Command {
        Span span;
        cl::Event event;
        bool timed = true;
    };

    Span spanOf(const Command& command, double now);

    std::deque<Command> m_commands;
    protocol::Done m_done;
};

} // namespace kernelscope
