#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// Right kernels that PoCL miscompiles, or crashes on, as they are written.
class BarriersTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    CommandRun onCase(const QString& command, const QString& name, const QString& options) const {
        return runProgram(
            m_scratch,
            QString("%1 \"%2\" --json --device cpu %3").arg(command, casePath("barriers/" + name), options));
    }

private slots:
    void sixtyFourOnesSumToSixtyFour_data() {
        QTest::addColumn<QByteArray>("source");
        for (const char* name : {"pair_sum.cl", "sum_helper.cl", "sum_ternary.cl"})
            QTest::newRow(name) << readFile(casePath("barriers/") + name, 1000);
        const auto around = [](const QByteArray& loop) -> QByteArray {
            return R"(#define SYNC barrier(CLK_LOCAL_MEM_FENCE);
                #define ADD if (l % (2 * gap) == 0) part[l] += part[l + gap];
                #define TREE for (int gap = 1; gap < get_local_size(0); gap *= 2) { SYNC ADD }
                #define TWICE(first, second) first; second;
                kernel void sum(global const int *in, global int *out) {
                    #pragma OPENCL FP_CONTRACT OFF
                    local int part[64];
                    int l = get_local_id(0), n = get_local_size(0);
                    part[l] = in[l];
                    )" +
                   loop + "\nif (l == 0) out[0] = part[0]; }";
        };
        QTest::newRow("after a break")
            << around("for (int gap = 1;; gap *= 2) { SYNC if (gap >= n) break; ADD }");
        QTest::newRow("all in a macro")
            << around("\n#define SAME(a, b) ((a) == (b))\nTREE if (SAME(l, 99)) return;");
        QTest::newRow("a macro over two lines")
            << around("for (int gap = 1; gap < get_local_size(0); gap *= 2) {\nTWICE(SYNC,\nADD)\n}");
        QTest::newRow("with hints") << around(
            "for (int once = 0; once < 1; once++)\n#pragma unroll 1\n"
            "for (int gap = 1; gap < get_local_size(0); gap *= 2) {\nSYNC\n"
            "__attribute__((opencl_unroll_hint(1))) for (int k = 0; k < 1; k++) ADD\n}");
        QTest::newRow("in a helper with a result") << QByteArray(R"(
            static inline const int total(local int* part, int l) {
                for (int gap = 1; gap < get_local_size(0); gap *= 2) {
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (l % (2 * gap) == 0) part[l] += part[l + gap];
                }
                if (l > 0) return 0;
                return l++, part[0];
            }
            kernel void sum(global const int* in, global int* out) {
                local int part[64];
                part[get_local_id(0)] = in[get_local_id(0)];
                atomic_add(out, total(part, get_local_id(0)));
            })");
        QTest::newRow("with continue")
            << around("for (int gap = 1; gap < get_local_size(0); gap *= 2) {\nSYNC // a comment\n"
                      "if (l % (2 * gap) != 0) continue /* here */ ;\npart[l] += part[l + gap];\n}");
    }
    void sixtyFourOnesSumToSixtyFour() {
        QFETCH(QByteArray, source);
        m_scratch.write("sum.cl", source);
        const CommandRun run =
            runProgram(m_scratch, "run sum.cl --device cpu --global 64 --local 64 --set in=1 --size out=1 "
                                  "--save out=sum.csv --options=-Werror");
        VERIFY_STATUS(run, 0);
        QCOMPARE(m_scratch.read("sum.csv"), "64\n");
    }

    void everyCommandSeesTheRightSum() {
        m_scratch.write("sum.cl", readFile(casePath("barriers/pair_sum.cl"), 1000));
        m_scratch.write(
            "sum.job.json",
            R"({"sources": ["sum.cl"], "steps": [{"kernel": "pair_sum", "global": 64, "local": 64}],
            "buffers": [{"name": "in", "size": 64, "fill": 1}, {"name": "out", "size": 1}],
            "checks": [{"buffer": "out", "equals": 64}]})");
        for (const QString command : {"check", "compare", "tune --sweep local_x=64"})
            VERIFY_STATUS(runProgram(m_scratch, command + " sum.job.json --device cpu"), 0);
        VERIFY_CONTAINS(runProgram(m_scratch, "debug sum.job.json --device cpu --element out=0").out,
                        "out[0] = 64");
    }

    void messagesKeepTheirLines() {
        m_scratch.write(
            "k.cl", "#warning first\nkernel void k(global int* out) {\nif (out[0]) return;\n"
                    "barrier(CLK_LOCAL_MEM_FENCE);\nout[1] = 2.5f; if (out[2]) return; out[3] = 3.5f;\n}");
        const QJsonValue diagnostics =
            runProgram(m_scratch, "build k.cl --json --device cpu").json["diagnostics"];
        QCOMPARE(diagnostics.toArray().size(), 3);
        QCOMPARE(diagnostics[0]["line"], 1);
        QCOMPARE(diagnostics[1]["line"], 5);
        QCOMPARE(diagnostics[2]["column"], 45);
    }

    void aWorkItemMayLeaveABlockThatRunsOnce() {
        m_scratch.write(
            "k.cl",
            R"(#define STEP(d) do { barrier(CLK_LOCAL_MEM_FENCE); if (l >= d) break; s[l] += s[l + d]; } while (0)
            kernel void k(global int* out) {
                local int s[4];
                int l = get_local_id(0);
                s[l] = l + 1;
                STEP(2);
                STEP(1);
                out[l] = s[l];
            })");
        const QString job = " k.cl --device cpu --global 4 --local 4";
        VERIFY_STATUS(runProgram(m_scratch, "run" + job + " --save out=o.csv"), 0);
        QCOMPARE(m_scratch.read("o.csv"), "10\n6\n3\n4\n");
        VERIFY_STATUS(runProgram(m_scratch, "check" + job), 0);
    }

    void theTextbookAnswerPasses() {
        const CommandRun marked = onCase("mark 12-reduction", "tree_answer.cl", "");
        VERIFY_STATUS(marked, 0);
        QCOMPARE(marked.json["passed"], true);
    }

    void aStaticHelperMayTakeALocalArray() {
        const QString sizes = " --global 16 --local 8";
        const CommandRun checked = onCase("check", "static_helper.cl", sizes);
        QCOMPARE(checked.json["checked"], "whole");
        m_scratch.write("k.cl", readFile(casePath("barriers/static_helper.cl"), 1000)
                                    .replace("static", "static __attribute__((noinline))"));
        VERIFY_STATUS(runProgram(m_scratch, "run k.cl --device cpu --save out=o.csv" + sizes), 0);
        QVERIFY(m_scratch.read("o.csv").startsWith("2.0\n6.0\n10.0\n"));
    }

    void theDebuggerFollowsThem() {
        const CommandRun sums = onCase("debug", "debug_private_array.cl",
                                       "--global 32 --local 16 --size in=33 --set in=1 --item 0");
        VERIFY_STATUS(sums, 0);
        QCOMPARE(sums.json["steps"]
                     .toArray()
                     .last()
                     .toObject()["writes"]
                     .toArray()[0]
                     .toObject()["value"]
                     .toVariant()
                     .toDouble(),
                 32);
        const CommandRun rounds = onCase("debug", "debug_item0.cl", "--global 16 --local 16 --item 0");
        VERIFY_STATUS(rounds, 0);
        QCOMPARE(rounds.json["steps"].toArray().last().toObject()["line"], 11);
    }
};

KERNELSCOPE_TEST(BarriersTest)
#include "barriers_test.moc"
