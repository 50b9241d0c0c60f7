#include "tests/support/test_registry.h"
#include "tests/watching/watched_kernels.h"

#include <random>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

/// Writes right kernels in which whole groups take branches, loops and jumps around barriers, and single
/// work-items take others. They share no data, so without the barriers they compute the same.
/// They are small, since PoCL's time to compile doubles with each barrier in a branch.
class FlowGenerator {
public:
    explicit FlowGenerator(int seed) : m_seed(seed), m_random(seed) {}

    QString source() {
        const QString ids = "int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);\n";
        const QString helper = block(0, {"return l;"}, {"return l;"});
        m_call = QString("int r = helper%1(out); out[i] += r;\n").arg(m_seed);
        const QStringList exits{"return;", "goto done;"};
        const QString body = block(1 + pick(2), exits, exits);
        return QString("int helper%1(global int *out) {\n%2%3return 7;\n}\n"
                       "kernel void flow%1(global const int *in, global int *out) {\n%2%4done: %5}\n")
            .arg(QString::number(m_seed), ids, helper, body, pick(2) == 0 ? ";" : work());
    }

private:
    int pick(qsizetype count) { return int(m_random() % count); }
    QString ofGroup() { return QString("(g + %1) % %2 == 0").arg(pick(4)).arg(2 + pick(3)); }
    QString ofItem() { return QString("(l + %1) % %2 == 0").arg(pick(4)).arg(2 + pick(3)); }
    QString work() {
        const QString store = QString("out[i] = out[i] * 31u + %1;\n").arg(1 + pick(100));
        return pick(3) == 0 ? store : QString("if (%1) %2").arg(ofItem(), store);
    }

    /// A whole group may make any of `jumps`. After the last barrier, single work-items may make `lastJumps`.
    QString block(int depth, const QStringList& jumps, const QStringList& lastJumps) {
        QString text = pick(2) == 0 ? work() : QString();
        if (pick(4) == 0) {
            const QString test = ofGroup();
            text += QString("if (%1) %2\n").arg(test, jumps[pick(jumps.size())]);
        }
        text += synchronising(depth, jumps, lastJumps);
        if (!lastJumps.isEmpty() && pick(2) == 0)
            text += QString("if (%1) %2\n").arg(ofItem(), lastJumps[pick(lastJumps.size())]);
        return text + work();
    }

    QString synchronising(int depth, const QStringList& jumps, const QStringList& lastJumps) {
        const int kind = depth == 0 ? pick(2) : pick(6);
        if (kind < 2)
            return kind == 0 || m_call.isEmpty() ? "BARRIER;\n" : '{' + std::exchange(m_call, {}) + "}\n";
        if (kind == 2)
            return QString("for (int n = 0; n <= g % 3; n++) {\n%1}\n")
                .arg(block(depth - 1, jumps + QStringList{"break;", "continue;"}, {"continue;"}));
        const QString test = ofGroup();
        if (kind == 3)
            return QString("if (%1) {\n%2}\n").arg(test, block(depth - 1, jumps, lastJumps));
        // A goto is voted on if any barrier stands below it.
        const QStringList ofFirst =
            kind == 4 && !lastJumps.contains("goto done;") ? lastJumps : QStringList();
        const QString first = block(depth - 1, jumps, ofFirst);
        const QString second = block(0, jumps, lastJumps);
        if (kind == 4)
            return QString("if (%1) {\n%2} else {\n%3}\n").arg(test, first, second);
        return QString("switch (g % 3) {\ncase 0: {\n%1}\n%2case 1: {\n%3}\n}\n")
            .arg(first, pick(2) == 0 ? "break;\n" : "", second);
    }

    int m_seed;
    std::mt19937 m_random;
    QString m_call;
};

} // namespace

class ControlFlowTest : public QObject {
    Q_OBJECT

    TaskContext m_context;

private slots:
    /// KERNELSCOPE_TEST_ROUNDS asks for further programs.
    void eachWorkItemGoesItsOwnWay_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("a guard above a barrier") << R"(kernel void k(global const int *in, global int *out) {
            int i = get_global_id(0);
            if (i >= in[48]) return;
            BARRIER;
            if (i & 1) out[i] = i;
        })";
        QTest::newRow("a work-item leaves a branch")
            << R"(kernel void k(global const int *in, global int *out) {
            int i = get_global_id(0);
            if (get_group_id(0) % 2) { BARRIER; if (i % 3) return; out[i] = 1; } else { BARRIER; }
            out[i] += 2;
        })";
        for (int seed = 0; seed < std::max(1, qEnvironmentVariableIntValue("KERNELSCOPE_TEST_ROUNDS"));
             ++seed)
            QTest::addRow("seed %d", seed) << FlowGenerator(4 + seed).source();
    }
    void eachWorkItemGoesItsOwnWay() {
        QFETCH(QString, source);
        const RunRequest plain = launchingEachKernel(m_context, "#define BARRIER\n" + source);
        const Array expected = m_context.run(plain).buffers.first().copied();
        RunRequest watched = plain;
        watched.unsaved.first() = "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n" + source;
        for (const Tracing tracing : {Tracing::None, Tracing::Recording}) {
            const bool traces = tracing != Tracing::None;
            watched.watch = {.settings = {.memory = !traces, .tracing = tracing},
                             .trace = {.goal = TraceGoal::RecordWarps}};
            const Outcome outcome = m_context.run(watched);
            QVERIFY2(!outcome.error, qPrintable(outcome.error ? outcome.error->message() + source : ""));
            // PoCL 5 and later compile some of the generated ones wrongly. The run must then have seen that.
            const WatchedProgram& program = outcome.watched.value().program;
            const WatchLog& log = outcome.watched->log;
            if (source.startsWith("int helper") &&
                std::ranges::any_of(log.reports, [&program](const WatchReport& report) {
                    return report.kind == ReportKind::TooMany &&
                           program.sites[report.site].kind == Site::Kind::Condition;
                }))
                QSKIP("The driver compiled it wrongly, and the watched run said so.");
            QVERIFY2(log.reports.isEmpty(), qPrintable(source));
            QVERIFY2(std::memcmp(expected.data.get(), outcome.buffers.first().data.get(), expected.bytes()) ==
                         0,
                     qPrintable(source));
        }
    }
};

KERNELSCOPE_TEST(ControlFlowTest)
#include "control_flow_test.moc"
