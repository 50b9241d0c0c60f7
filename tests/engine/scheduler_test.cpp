#include "core/engine/split/resting_devices.h"
#include "core/engine/split/scheduler.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>

#include <numeric>

using namespace kernelscope;

class SchedulerTest : public QObject {
    Q_OBJECT

    struct Simulation {
        double seconds = 0;
        QList<qint64> unitsByDevice;
        QList<int> timesDone;
    };

    /// Devices that take `secondsPerUnit` times a unit's cost, and 30 µs for each lease.
    static Simulation simulate(const QList<double>& costs, const QList<double>& secondsPerUnit,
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

private slots:
    void everyUnitIsDoneOnceWhateverTheDevices() {
        QRandomGenerator random(6);
        for (int round = 0; round < 300; ++round) {
            QList<double> costs(1 + random.bounded(1500));
            QList<double> devices(1 + random.bounded(6));
            for (double& cost : costs)
                cost = std::pow(10, random.bounded(2.0));
            for (double& seconds : devices)
                seconds = std::pow(10, -7 + random.bounded(5.0));
            QCOMPARE(simulate(costs, devices, round % 2 * 0.05).timesDone.count(1), costs.size());
        }
    }

    void sharesFollowSpeed() {
        const Simulation result = simulate(QList<double>(7000, 1), {1e-4, 2e-4, 4e-4});
        QVERIFY(std::abs(result.unitsByDevice[0] - 4000) < 100 &&
                std::abs(result.unitsByDevice[2] - 1000) < 100);
        QVERIFY(result.seconds < 1.03 * 0.4);
    }

    void aSlowDeviceDoesNotHoldUpAFastOne() {
        const QList<double> costs(1024, 1);
        for (const double slower : {3, 30, 300, 900})
            QVERIFY(simulate(costs, {2e-5, 2e-5 * slower}).seconds < 1.02 * simulate(costs, {2e-5}).seconds);
    }

    void norDoesItWhereRowsSuddenlyCostMore() {
        QRandomGenerator random(7);
        for (int round = 0; round < 100; ++round) {
            QList<double> costs(1024, 1);
            std::fill(costs.begin() + random.bounded(1024), costs.end(), 8);
            const double slower = 15 + random.bounded(85.0); // As a CPU is beside a GPU.
            QVERIFY(simulate(costs, {2e-5, 2e-5 * slower}).seconds < 1.05 * simulate(costs, {2e-5}).seconds);
        }
    }

    void aSlowLinkCostsLittleMoreThanItsDelay() {
        const QList<double> costs(4000, 1);
        for (const QList<double>& devices : {QList{1e-3}, QList{2e-3, 2e-3}, QList{1.5e-3, 3e-3, 2e-2}})
            QVERIFY(simulate(costs, devices, 0.1).seconds < simulate(costs, devices).seconds + 0.25);
    }

    void overdueWorkIsHandedOutAgain() {
        Scheduler scheduler(64, {{2}, {2}}, 1);
        const Lease stuck = scheduler.lease(1, 0).value();
        double now = 0;
        while (scheduler.lease(0, now))
            scheduler.complete(0, now += 0.001);
        QVERIFY(!scheduler.isDone() && scheduler.firstOverdue({1}).value().time <= now);
        scheduler.dismiss(1, QList(scheduler.workOf(1)));
        QCOMPARE(scheduler.lease(0, now).value().first, stuck.first);
        scheduler.complete(0, now);
        QVERIFY(scheduler.isDone());
    }

    void aDeviceWithoutDepthGetsNothing() {
        Scheduler scheduler(100, {{4}, {0}}, 1);
        for (double now = 0; !scheduler.isDone(); now += 0.001) {
            QVERIFY(!scheduler.lease(1, now));
            QVERIFY(scheduler.lease(0, now));
            scheduler.complete(0, now + 0.001);
        }
    }

    void aCpuThatAddsNothingRestsForAWhile() {
        const QList<DeviceInfo> devices{{.kind = DeviceKind::Gpu},
                                        {.address = {.device = 1}, .kind = DeviceKind::Cpu}};
        RestingDevices reserve;
        const auto after = [&](double cpuShare, double seconds) {
            reserve.learn(devices, {{.share = 1 - cpuShare}, {.share = cpuShare}}, seconds);
            return reserve.among(devices);
        };
        QCOMPARE(after(0.2, 0.01), QSet<int>());
        QCOMPARE(after(0.01, 1), QSet<int>());
        QCOMPARE(after(0.01, 0.01), QSet<int>{1});
        QCOMPARE(reserve.among(devices.mid(1)), QSet<int>());
        int rests = 1;
        while (rests < 100 && !after(0, 0.01).isEmpty())
            ++rests;
        QCOMPARE(rests, 32);
    }
};

KERNELSCOPE_TEST(SchedulerTest)
#include "scheduler_test.moc"
