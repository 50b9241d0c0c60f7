#include "tests/support/test_registry.h"
#include "tests/watching/barrier_generator.h"
#include "tests/watching/watched_kernels.h"

using namespace kernelscope;
using namespace kernelscope::test;

class ControlFlowTest : public QObject {
    Q_OBJECT

    TaskContext m_context;

    /// The seeds in `first`, and then as many more as KERNELSCOPE_TEST_ROUNDS asks for, ten to a program.
    static void addPrograms(const QList<int>& first) {
        QTest::addColumn<QString>("source");
        const auto addRow = [](const QList<int>& seeds) {
            QString source;
            for (const int seed : seeds)
                source += BarrierGenerator(seed).source();
            QTest::addRow("seeds %d to %d", seeds.first(), seeds.last()) << source;
        };
        addRow(first);
        for (int round = 0; round < qEnvironmentVariableIntValue("KERNELSCOPE_TEST_ROUNDS"); ++round) {
            QList<int> seeds(10);
            std::iota(seeds.begin(), seeds.end(), 10 * round);
            addRow(seeds);
        }
    }

    /// The buffers in which the two runs differ, or why one of them has no result.
    static QStringList differences(const Outcome& expected, const Outcome& actual) {
        if (expected.error || actual.error)
            return {(expected.error ? expected : actual).error->message()};
        QStringList names = expected.buffers.keys();
        names.removeIf([&](const QString& name) {
            return std::memcmp(expected.buffers[name].data.get(), actual.buffers[name].data.get(),
                               expected.buffers[name].bytes()) == 0;
        });
        return names;
    }

private slots:
    /// As they stand, PoCL 3, 6 or 7 gets each of these seeds wrong.
    void eachWorkItemGoesItsOwnWay_data() { addPrograms({2, 7, 9, 17, 23, 29, 60, 85, 97, 102, 581, 1841}); }
    void eachWorkItemGoesItsOwnWay() {
        QFETCH(QString, source);
        const RunRequest request = launchingEachKernel(m_context, source);
        RunRequest unoptimised = request;
        unoptimised.job.options = "-cl-opt-disable";
        const Outcome outcome = m_context.run(request);
        QCOMPARE(differences(m_context.run(unoptimised), outcome), QStringList());
        // A fault of the edits themselves would be in both builds.
        if (const DeviceInfo judge = deviceNamed("Oclgrind"); !judge.name.isEmpty()) {
            unoptimised.devices = {judge};
            QCOMPARE(differences(m_context.run(unoptimised), outcome), QStringList());
        }
    }

    void watchedWorkItemsGoTheSameWays_data() { addPrograms({2, 9, 17, 29}); }
    void watchedWorkItemsGoTheSameWays() {
        QFETCH(QString, source);
        RunRequest request = launchingEachKernel(m_context, source);
        const Outcome plain = m_context.run(request);
        for (const Tracing tracing : {Tracing::None, Tracing::Recording}) {
            request.watch = {.settings = {.memory = tracing == Tracing::None, .tracing = tracing},
                             .trace = {.goal = TraceGoal::RecordWarps}};
            const Outcome watched = m_context.run(request);
            QCOMPARE(differences(plain, watched), QStringList());
            const WatchResult& result = watched.watched.value();
            QVERIFY2(result.log.reports.isEmpty(),
                     qPrintable(QString("A report on line %1 of\n%2")
                                    .arg(result.program.sites[result.log.reports.value(0).site].line)
                                    .arg(source)));
        }
    }
};

KERNELSCOPE_TEST(ControlFlowTest)
#include "control_flow_test.moc"
