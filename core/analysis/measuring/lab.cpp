#include "core/analysis/measuring/lab.h"

namespace kernelscope {

Outcome Lab::run(RunRequest request, const Watcher& watch, int lane) {
    Stream<RunEvent> events;
    {
        const std::lock_guard lock(m_mutex);
        checkpoint();
        events = m_engines[lane].run(std::move(request));
    }
    Outcome outcome{.status = Status::Cancelled};
    for (RunEvent& event : events) {
        if (watch)
            watch(event);
        if (auto* last = std::get_if<Outcome>(&event))
            outcome = std::move(*last);
    }
    checkpoint();
    return outcome;
}

void Lab::checkpoint() const {
    if (m_stopped)
        throw Stopped();
}

void Lab::stop() {
    const std::lock_guard lock(m_mutex);
    m_stopped = true;
    for (auto& [lane, engine] : m_engines)
        engine.stop();
}

void Lab::close() {
    // Destroyed outside the lock, so that stop() does not wait for workers to die.
    std::map<int, Engine> engines;
    const std::lock_guard lock(m_mutex);
    engines.swap(m_engines);
}

} // namespace kernelscope
