#include "core/engine/scheduler.h"

namespace kernelscope {
namespace {

/// All that a device holds: long enough to hide a round trip, and short enough for Stop and for a desktop
/// GPU's watchdog.
constexpr double backlogSeconds = 0.016;
/// Below this, the cost of a launch outweighs what finer balance gains.
constexpr double shortestSeconds = 0.0004;
/// Rows differ in cost, so a rate is trusted only this far beyond what was measured.
constexpr qint64 growth = 4;
/// With fewer pieces than this, the last one's read-back has nothing to hide behind.
constexpr qint64 fewestPieces = 16;
/// A device that the leader outruns this many times can gain little, and lose much by one slow lease. It
/// holds one at a time, only one that it should finish `caution` times over, and none near the end.
constexpr double minorRatio = 6;
constexpr double caution = 4;

} // namespace

Scheduler::Scheduler(qint64 units, const QList<int>& depths, qint64 least)
    : m_units(units),
      m_least(std::clamp<qint64>(least, 1, std::max<qint64>(1, units / (4 * depths.size())))) {
    for (const int depth : depths)
        m_devices.append(Device{.depth = depth});
}

double Scheduler::Device::backlog() const {
    double total = 0;
    for (const Lease& lease : leases)
        total += double(lease.count);
    return total;
}

std::optional<Lease> Scheduler::lease(qsizetype device, double now) {
    Device& self = m_devices[device];
    const qint64 left = m_units - m_next;
    // Recent rates may stem from rows of very different cost, while the means cover the same ground.
    const Device& leader = *std::ranges::max_element(m_devices, {}, &Device::meanRate);
    const bool minor = self.meanRate() * minorRatio < leader.meanRate();
    const double rate =
        minor ? std::min(self.rate(), leader.rate() * self.meanRate() / leader.meanRate()) : self.rate();
    double othersRate = 0;
    double othersWork = double(left);
    for (const Device& other : m_devices) {
        if (&other != &self && other.rate() > 0) {
            othersRate += other.rate();
            othersWork += other.backlog();
        }
    }
    // A device of unknown speed gets one small lease, so that a slow one cannot hold up the end. The first is
    // the one that would work alone, and starts as it would then.
    const bool trusted = rate > 0 ? !minor : device == 0;
    if (left == 0 || std::ssize(self.leases) >= (trusted ? self.depth : std::min(self.depth, 1)))
        return std::nullopt;
    if (minor && rate > 0 && othersWork / othersRate < backlogSeconds)
        return std::nullopt;

    const double margin = minor ? caution : 1;
    qint64 count = m_least;
    if (rate > 0) {
        const double fairHalf = double(left) * rate / (rate + othersRate) / 2 / margin;
        const double wanted =
            std::min({rate * backlogSeconds / self.depth, fairHalf, double(m_units) / fewestPieces});
        count = std::max(m_least, qint64(std::min(std::max(wanted, rate * shortestSeconds),
                                                  double(growth * self.largest))));
    }
    count = std::min(count, left);
    if (rate > 0 && &self != &leader &&
        margin * (self.backlog() + double(count)) / rate > othersWork / othersRate)
        return std::nullopt;

    if (self.leases.empty())
        self.since = now;
    self.leases.push_back({m_next, count});
    m_next += count;
    return self.leases.back();
}

Lease Scheduler::complete(qsizetype device, double now) {
    Device& self = m_devices[device];
    const Lease lease = self.leases.front();
    self.leases.pop_front();
    self.units = self.units / 2 + double(lease.count);
    const double took = std::max(now - self.since, 1e-6);
    self.seconds = self.seconds / 2 + took;
    self.allUnits += double(lease.count);
    self.allSeconds += took;
    self.since = now;
    self.largest = std::max(self.largest, lease.count);
    m_completed += lease.count;
    return lease;
}

} // namespace kernelscope
