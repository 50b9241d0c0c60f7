#include "core/engine/scheduler.h"

namespace kernelscope {
namespace {

/// Long enough to hide a round trip, and short enough for Stop and for a desktop GPU's watchdog.
constexpr double leaseSeconds = 0.008;
/// Below this, the cost of a launch outweighs what finer balance gains.
constexpr double shortestSeconds = 0.0004;
/// One computes while the one before is read back.
constexpr std::size_t leasesAtOnce = 2;
/// Rows differ in cost, so a rate is trusted only this far beyond what was measured.
constexpr qint64 growth = 4;
/// With fewer pieces than this, the last one's read-back has nothing to hide behind.
constexpr qint64 fewestPieces = 12;

} // namespace

Scheduler::Scheduler(qint64 units, qsizetype devices, qint64 least)
    : m_units(units),
      m_least(std::clamp<qint64>(least, 1, std::max<qint64>(1, units / (4 * devices)))),
      m_devices(devices) {}

double Scheduler::Device::backlog() const {
    double total = 0;
    for (const Lease& lease : leases)
        total += double(lease.count);
    return total;
}

std::optional<Lease> Scheduler::lease(qsizetype device, double now) {
    Device& self = m_devices[device];
    const qint64 left = m_units - m_next;
    const double rate = self.rate();
    // A device of unknown speed gets one small lease, so that a slow one cannot hold up the end.
    const std::size_t allowed = rate > 0 || m_devices.size() == 1 ? leasesAtOnce : 1;
    if (left == 0 || self.leases.size() >= allowed)
        return std::nullopt;

    double othersRate = 0;
    double othersWork = double(left);
    bool fastest = true;
    for (const Device& other : m_devices) {
        if (&other == &self)
            continue;
        othersRate += other.rate();
        othersWork += other.rate() > 0 ? other.backlog() : 0;
        fastest = fastest && other.rate() <= rate;
    }
    qint64 count = m_least;
    if (rate > 0) {
        const double fairHalf = double(left) * rate / (rate + othersRate) / 2;
        const double wanted = std::min({rate * leaseSeconds, fairHalf, double(m_units) / fewestPieces});
        count = std::max(m_least, qint64(std::min(std::max(wanted, rate * shortestSeconds),
                                                  double(growth * self.largest))));
    }
    count = std::min(count, left);
    if (rate > 0 && !fastest && (self.backlog() + double(count)) / rate > othersWork / othersRate)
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
    self.seconds = self.seconds / 2 + std::max(now - self.since, 1e-6);
    self.since = now;
    self.largest = std::max(self.largest, lease.count);
    m_completed += lease.count;
    return lease;
}

} // namespace kernelscope
