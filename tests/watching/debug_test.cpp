#include "core/analysis/debug/device_difference.h"
#include "core/analysis/debug/question.h"
#include "core/analysis/debug/step_text.h"
#include "core/analysis/debug/stepping.h"
#include "tests/support/command_run.h"
#include "tests/support/oclgrind.h"
#include "tests/support/test_registry.h"
#include "tests/watching/kernel_generator.h"
#include "tests/watching/watched_kernels.h"

using namespace kernelscope;
using namespace kernelscope::test;

class DebugTest : public QObject {
    Q_OBJECT

    TaskContext m_context;
    Scratch m_scratch;

    CommandRun debug(const QString& line) const {
        const QString device = qEnvironmentVariable("KERNELSCOPE_TEST_DEVICES");
        return runProgram(m_scratch,
                          "debug --json " + line + (device.isEmpty() ? "" : " --device " + device));
    }
    static int lineOf(const DebugStop& stop) { return stop.recording.placeOf(stop.step).line; }
    static QString textOf(const DebugStop& stop) { return stepText(stop.recording, stop.step); }
    static QString variablesOf(const DebugStop& stop) {
        QStringList texts;
        for (const RecordedVariable& each :
             stop.recording.variablesAt(stop.step, stop.recording.stepAt(stop.step).site))
            texts << each.name + " = " + each.value.text();
        return texts.join("; ");
    }

private slots:
    void theWriterOfAnElementIsFollowed() {
        const CommandRun run =
            debug(casePath("tree.cl") + " --global 16 --local 8 --size out=2 --set in=i --element out=1");
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.json["item"], QJsonValue(QJsonArray{8, 0, 0}));
        QCOMPARE(run.json["kernel"], "total");
        QList<int> reaches;
        QList<int> sums;
        for (const QJsonValue step : run.json["steps"].toArray()) {
            if (!step["values"]["reach"].isUndefined())
                reaches << step["values"]["reach"].toInt();
            if (step["writes"][0]["memory"] == "partial")
                sums << step["writes"][0]["value"].toInt();
            QVERIFY(step["reads"][1]["index"] != 1);
        }
        QCOMPARE(reaches, (QList{4, 2, 1}));
        QCOMPARE(sums, (QList{8, 20, 44}));
        const QJsonValue last = run.json["steps"].toArray().last();
        QCOMPARE(last["line"], 12);
        QCOMPARE(last["writes"][0], QJsonValue(QJsonObject{{"memory", "out"}, {"index", 1}, {"value", 44}}));
    }

    void theFirstNanIsFound() {
        const QString line = casePath("normalise.cl") + " --global 64 --nan --set in=";
        const CommandRun run = debug(line + "i-37");
        VERIFY_STATUS(run, 1);
        QCOMPARE(run.json["item"][0], 37);
        QCOMPARE(run.json["found"]["line"], 4);
        QCOMPARE(run.json["found"]["values"]["unit"], "nan");
        const CommandRun clean = debug(line + "i+1");
        VERIFY_STATUS(clean, 0);
        QVERIFY(clean.json["found"].isNull());
    }

    void placesThatDoNotExistAreRefused() {
        const QString line = casePath("tree.cl") + " --global 16 --local 8 --size out=3 ";
        for (const auto& [options, words] :
             QList<std::pair<QString, QString>>{{"", "Say what to follow"},
                                                {"--item 16", "no work-item 16"},
                                                {"--item 0 --launch 1", "no launch 1"},
                                                {"--element out=3", "no element 3"},
                                                {"--element out=2", "No kernel writes"},
                                                {"--element ont=0", "Did you mean 'out'"}}) {
            const CommandRun run = debug(line + options);
            VERIFY_STATUS(run, 2);
            VERIFY_CONTAINS(run.error(), words);
        }
    }

    void helpersAndAggregatesCanBeFollowed() {
        Debugger debugger(m_context,
                          launchingEachKernel(m_context, R"(typedef struct { int id; float2 at; } Cell;
            int twice(int x) {
                return 2 * x;
            }
            kernel void k(global const int *in, global int *out) {
                int i = get_global_id(0), few[3];
                global const int *from = in + i;
                Cell cell = {i, (float2)(1, 2)};
                few[1] = twice(*from);
                cell.at.y += 0.5f;
                barrier(CLK_LOCAL_MEM_FENCE);
                out[i] = few[1] + cell.id;
            })"));
        DebugStop stop = *debugger.writerOf({"out_k", 21});
        QCOMPARE(textOf(stop), "few[1] = 42  →  out_k[21] = 63");
        VERIFY_CONTAINS(variablesOf(stop),
                        "i = 21; few = [?, 42, ?]; from = &in[21]; cell = {id 21, at (1, 2.5)}");
        const auto go = [&](Move::To to, bool backwards, int line = 0) {
            stop = Move{to, backwards, "/watched.cl", line}.target(debugger, stop).value();
            return lineOf(stop);
        };
        QCOMPARE(go(Move::To::Barrier, true), 11);
        QCOMPARE(go(Move::To::Line, true, 8), 8);
        QCOMPARE(go(Move::To::NextStep, false), 9);
        QCOMPARE(go(Move::To::NextStep, false), 2);
        QCOMPARE(go(Move::To::NextStep, false), 3);
        QCOMPARE(variablesOf(stop), "x = 21");
        QCOMPARE(stop.recording.callsAt(stop.step).size(), 2);
        QCOMPARE(go(Move::To::Caller, false), 9);
        QCOMPARE(go(Move::To::Over, true), 9);
        QCOMPARE(go(Move::To::Over, true), 8);
        QVERIFY(!Move({Move::To::Barrier, true}).target(debugger, stop));
    }

    void aReadLeadsToItsWriterAcrossLaunches() {
        RunRequest request = launchingEachKernel(m_context, R"(
            kernel void first(global const int *in, global int *out) { out[63 - get_global_id(0)] = in[get_global_id(0)]; }
            kernel void second(global const int *in, global int *out) {
                local int tile[16];
                int l = get_local_id(0);
                tile[l] = in[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                out[get_global_id(0)] = tile[(l + 1) % 16];
            })");
        request.job.steps[1].args["in"] = "out_first";
        Debugger debugger(m_context, request);
        std::optional<DebugStop> stop = debugger.writerOf({"out_second", 20});
        for (const auto& [launch, item, line] :
             QList<std::array<int, 3>>{{1, 20, 8}, {1, 21, 6}, {0, 42, 2}}) {
            QVERIFY(stop);
            QCOMPARE(stop->recording.launch().number, launch);
            QCOMPARE(stop->recording.globalId(), Shape{item});
            QCOMPARE(lineOf(*stop), line);
            QCOMPARE(stop->remarks, QStringList());
            stop = debugger.sourceOf(*stop, stop->recording.accessesOf(stop->step).first());
        }
        QVERIFY(!stop);
    }

    void oddWritesAreExplained() {
        const RunRequest request =
            launchingEachKernel(m_context, R"(kernel void k(global const int *in, global int *out) {
                int i = get_global_id(0);
                atomic_cmpxchg(out, i == 20 ? 0 : -1, 5);
                if (i == 3) ((global uchar *)out)[5] = 1;
                if (i == 9) out[9] = (int)sqrt(-1.0f * in[i]);
            })");
        Debugger debugger(m_context, request);
        QCOMPARE(debugger.writerOf({"out_k", 0})->recording.globalId(), Shape{20});
        QCOMPARE(textOf(*debugger.writerOf({"out_k", 1})), "out_k[1] (byte 1) = 1");
        QString note;
        QCOMPARE(lineOf(debugger.firstNonFinite(note).value()), 5);
        const DebugStop idle =
            answerTo(m_context, request, {.kind = DebugQuestion::Kind::Element, .element = {{"out_k", 30}}});
        QCOMPARE(idle.recording.globalId(), Shape{30});
        VERIFY_CONTAINS(idle.remarks.join(' '), "No work-item writes element 30");
    }

    void aLongWorkItemIsRecordedInStretches() {
        Debugger debugger(m_context, launchingEachKernel(
                                         m_context, R"(kernel void k(global const int *in, global int *out) {
                int start = in[5], sum = 0;
                for (int n = 0; n < 200000; n++)
                    sum += 3;
                out[get_global_id(0)] = sum + start;
            })"));
        const DebugStop end = *debugger.writerOf({"out_k", 1});
        QVERIFY(end.recording.firstStep() > 500000);
        VERIFY_CONTAINS(variablesOf(end), "start = 5; sum = 600000");
        const DebugStop again = Move{Move::To::Line, false, "/watched.cl", 5}
                                    .target(debugger, debugger.follow({.id = {1}}))
                                    .value();
        QCOMPARE(again.step, end.step);
        QCOMPARE(lineOf(Move{Move::To::Line, true, "/watched.cl", 2}.target(debugger, end).value()), 2);
    }

    void twoDevicesAreComparedStatementByStatement() {
        const QString same = m_scratch.write(
            "same.cl", "kernel void k(global float *out) { out[get_global_id(0)] = 1.0f / 3; }");
        const QMap<QString, QString> twice{{"OCL_ICD_VENDORS", "pocl.icd"},
                                           {"POCL_DEVICES", "basic pthread"}};
        const CommandRun agreeing =
            runProgram(m_scratch, "debug --json --global 8 --device 0 --device 1 " + same, twice);
        VERIFY_STATUS(agreeing, 0);
        QVERIFY(agreeing.json["found"].isNull());

        SKIP_WITHOUT_OCLGRIND();
        // Two CPUs round alike, so a macro that only one compiler defines has to make the difference.
        RunRequest request = launchingEachKernel(m_context, R"(
            #ifdef POCL_DEVICE_ADDRESS_BITS
            #define NUDGE 1
            #else
            #define NUDGE 1.0000001f
            #endif
            kernel void k(global const int *in, global int *out) {
                float x = in[get_global_id(0)];
                float y = x == 32 ? x * NUDGE : x;
                out[get_global_id(0)] = as_int(y);
            })",
                                                 {}, deviceNamed("portable"));
        request.devices << deviceNamed("Oclgrind");
        const DeviceDifference found = firstDifference(m_context, request).value();
        QCOMPARE(found.stop.recording.globalId(), Shape{32});
        QCOMPARE(lineOf(found.stop), 9);
        QCOMPARE(found.text("A", "B"), "y is 32 on A and 32.000004 on B, 1 ULP apart.");
    }

    void replayingTheWritesGivesTheOutput() {
        QString source;
        for (int seed = 1; seed <= 4; ++seed)
            source += KernelGenerator(seed, KernelGenerator::Fault::None).source();
        const RunRequest request = launchingEachKernel(m_context, source);
        const Outcome real = m_context.run(request);
        Debugger debugger(m_context, request);
        for (qint64 launch = 0; launch < request.read.size(); ++launch) {
            QByteArray replayed(64 * sizeof(int), 0);
            for (qint64 group = 0; group < 4; ++group) {
                const GroupRecording recorded = debugger.followGroup({launch, {16 * group}}, 0);
                for (const Recording& item : recorded.items())
                    for (qint64 step = 0; step < item.endStep(); ++step)
                        for (const RecordedAccess& access : item.accessesOf(step))
                            if (access.writes && access.memory == request.read[launch])
                                replayed.replace(access.offset, access.value.bytes.size(),
                                                 access.value.bytes);
            }
            QVERIFY(replayed.count('\0') < replayed.size());
            QCOMPARE(replayed,
                     QByteArray(reinterpret_cast<const char*>(real.buffers[request.read[launch]].data.get()),
                                replayed.size()));
        }
    }

    void aLineIsFoundAgainAfterAnEdit() {
        const QString before = "a\nb\nc\nd";
        QCOMPARE(lineAfterEdit(before, "new\na\nb\nc\nd", 3), 4);
        QCOMPARE(lineAfterEdit(before, "a\nb\nc\nnew\nd", 3), 3);
        QCOMPARE(lineAfterEdit(before, "a\nb\nchanged\nd", 3), 3);
        QCOMPARE(lineAfterEdit(before, "A\nnew\nb\n  c\nD", 3), 4);
        QCOMPARE(lineAfterEdit(before, "new\na\nb\nchanged\nd", 3), 4);
        QCOMPARE(lineAfterEdit(before, "a\nd", 3), 2);
    }
};

KERNELSCOPE_TEST(DebugTest)
#include "debug_test.moc"
