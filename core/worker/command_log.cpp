#include "core/worker/command_log.h"

#include "core/compute/events.h"
#include "core/platform/clock.h"

namespace kernelscope {

void CommandLog::add(Span::Kind kind, const QString& name, double queued, const cl::Event& event) {
    m_commands.push_back({{kind, name, queued}, event});
}

void CommandLog::addUntimedLaunches(const cl::Event& marker) {
    m_commands.push_back({{Span::Kind::Launch, "later launches"}, marker, false});
}

Span CommandLog::spanOf(const Command& command, double now) {
    const Profile times = profile(command.event);
    const auto since = [&](std::chrono::nanoseconds time) {
        return command.span.start + std::chrono::duration<double>(time - times.queued).count();
    };
    Span span{command.span.kind, command.span.name, since(times.started), since(times.ended)};
    // Rusticl counts 0, 1, 2, 3.
    constexpr double slack = 0.005;
    if (times.queued.count() > 0 && span.start > command.span.start - slack && span.end > span.start &&
        span.end < now + slack) {
        span.waited = span.start - command.span.start;
        return span;
    }
    m_done.deviceClock = m_done.deviceClock && span.kind != Span::Kind::Launch;
    span.start = m_done.spans.isEmpty() ? command.span.start
                                        : std::clamp(m_done.spans.last().end, command.span.start, now);
    span.end = now;
    return span;
}

void CommandLog::awaitAllBut(std::size_t left) {
    if (m_commands.size() <= left)
        return;
    const auto end = m_commands.end() - std::ptrdiff_t(left);
    waitFor(std::prev(end)->event);
    for (auto command = m_commands.begin(); command != end; ++command) {
        QList<Span>& spans = m_done.spans;
        waitFor(command->event);
        if (command->timed)
            spans << spanOf(*command, os::now());
        else if (spans.last().name == command->span.name)
            spans.last().end = os::now();
        else
            spans.append({Span::Kind::Launch, command->span.name, spans.last().end, os::now()});
    }
    m_commands.erase(m_commands.begin(), end);
}

protocol::Done CommandLog::finish() {
    awaitAllBut(0);
    return m_done;
}

} // namespace kernelscope
