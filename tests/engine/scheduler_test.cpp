#include "core/engine/split/resting_devices.h"
#include "tests/support/simulated_devices.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

class SchedulerTest : public QObject {
    Q_OBJECT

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

    void manyUnequalDevicesAddUp() {
        for (quint32 seed = 0; seed < 3; ++seed)
            QVERIFY2(shareOfSixtyFour(seed) > 0.85, qPrintable(QString::number(shareOfSixtyFour(seed))));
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
