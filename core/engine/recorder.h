#pragma once

#include "core/model/run_event.h"
#include "core/stream/sender.h"

namespace kernelscope {

/// Collects the series of a run's `record` steps, and streams their new points. Belongs to the engine's
/// thread.
class Recorder {
public:
    explicit Recorder(Sender<RunEvent> events) : m_events(std::move(events)) {}

    /// Drops the points past limits::recordedPoints, with a note.
    void add(const Records& points);
    const Records& records() const { return m_records; }

private:
    Sender<RunEvent> m_events;
    Records m_records;
    bool m_hasDropped = false;
};

} // namespace kernelscope
