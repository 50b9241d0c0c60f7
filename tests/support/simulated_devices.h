#pragma once

#include "core/engine/split/scheduler.h"

#include <QRandomGenerator>

#include <cmath>
#include <map>
#include <numeric>

namespace kernelscope::test {

struct Simulation {
    double seconds = 0;
    QList<qint64> unitsByDevice;
    QList<int> timesDone;
};

/// Devices that take `secondsPerUnit` times a unit's cost, and 30 µs for each lease.
inline Simulation simulate(const QList<double>& costs, const QList<double>& secondsPerUnit,
                           double roundTrip = 0) {
    const auto devices = int(secondsPerUnit.size());
    Scheduler scheduler(costs.size(), QList<Scheduler::Pace>(devices, {2, roundTrip}), 1);
    Simulation result{0, QList<qint64>(devices), QList<int>(costs.size())};
    QList<double> busyUntil(devices);
    std::multimap<double, std::pair<int, double>> endings;
    while (!scheduler.isDone()) {
        for (int device = 0; device < devices; ++device) {
            while (const auto lease = scheduler.lease(device, result.seconds)) {
                const auto first = costs.begin() + lease->first;
                const double start = std::max(busyUntil[device], result.seconds + roundTrip / 2);
                busyUntil[device] =
                    start + 30e-6 + secondsPerUnit[device] * std::reduce(first, first + lease->count);
                endings.emplace(busyUntil[device], std::pair(device, start));
            }
        }
        if (endings.empty())
            break;
        const double finished = endings.begin()->first;
        const auto [device, start] = endings.begin()->second;
        endings.erase(endings.begin());
        result.seconds = finished + roundTrip / 2;
        const Lease lease = scheduler.complete(device, finished, start);
        result.unitsByDevice[device] += lease.count;
        for (qint64 unit = lease.first; unit < lease.first + lease.count; ++unit)
            ++result.timesDone[unit];
    }
    return result;
}

/// The share of their summed speed that 64 devices reach on a job of 5 s and 16,384 units, over links with a
/// round trip of 40 ms. The quickest is up to 100 times as quick as the slowest, and units differ tenfold.
inline double shareOfSixtyFour(quint32 seed) {
    QRandomGenerator random(seed);
    QList<double> costs(16384);
    const double phase = random.bounded(6.0);
    for (qsizetype unit = 0; unit < costs.size(); ++unit)
        costs[unit] = 5.5 + 4.5 * std::sin(phase + double(unit) / 1000);
    QList<double> secondsPerUnit(64);
    double speed = 0;
    for (double& seconds : secondsPerUnit)
        speed += 1 / (seconds = std::pow(10, random.bounded(2.0)));
    constexpr double ideal = 5;
    for (double& seconds : secondsPerUnit)
        seconds *= ideal * speed / std::reduce(costs.begin(), costs.end());
    return ideal / simulate(costs, secondsPerUnit, 0.04).seconds;
}

} // namespace kernelscope::test
