#pragma once

#include <QList>

#include <deque>
#include <optional>

namespace kernelscope {

/// A range of the units that a split launch is cut into.
struct Lease {
    qint64 first = 0;
    qint64 count = 0;
};

/// Shares units of work among devices by their measured speed. It only does arithmetic on the times that it
/// is told, so any kind of device can be simulated. Belongs to one thread.
class Scheduler {
public:
    /// No lease has fewer than `least` units, but the last. `depths` says for each device how many leases it
    /// holds at once, which may be 0 for any but the first.
    Scheduler(qint64 units, const QList<int>& depths, qint64 least);

    /// More work for `device`, unless it has enough, none is left, or the others would finish it sooner.
    std::optional<Lease> lease(qsizetype device, double now);
    /// The device's oldest lease is done.
    Lease complete(qsizetype device, double now);

    bool isDone() const { return m_completed == m_units; }
    double fraction() const { return double(m_completed) / double(m_units); }

private:
    struct Device {
        int depth = 1;
        std::deque<Lease> leases;
        /// When it began the oldest of them.
        double since = 0;
        /// Recent work, with older leases counting less.
        double units = 0;
        double seconds = 0;
        double allUnits = 0;
        double allSeconds = 0;
        qint64 largest = 0;

        double rate() const { return seconds > 0 ? units / seconds : 0; }
        double meanRate() const { return allSeconds > 0 ? allUnits / allSeconds : 0; }
        double backlog() const;
    };

    qint64 m_units;
    qint64 m_least;
    qint64 m_next = 0;
    qint64 m_completed = 0;
    QList<Device> m_devices;
};

} // namespace kernelscope
