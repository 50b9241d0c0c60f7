#include "tests/capture/captured_programs.h"
#include "tests/support/test_registry.h"

#include <csignal>

using namespace kernelscope;
using namespace kernelscope::test;

class CaptureTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    CommandRun capture(const QString& scenario, const QString& options = {}) const {
        return captured(m_scratch, hostProgram() + ' ' + scenario, options);
    }

private slots:
    void initTestCase() { m_scratch.write("headers/salt.h", "#pragma once\n#define TWICE(x) (2 * (x))\n"); }

    void theProgramComputesTheSameAndSoDoesTheJob_data() {
        QTest::addColumn<QString>("scenario");
        for (const char* scenario : {"loops", "host-pointer", "threads", "images", "clashing", "generated 1",
                                     "generated 2", "own-options"})
            QTest::newRow(scenario) << scenario;
        for (int seed = 0; seed < std::max(6, qEnvironmentVariableIntValue("KERNELSCOPE_TEST_ROUNDS"));
             ++seed)
            QTest::addRow("shuffled %d", seed) << QString("shuffled %1").arg(seed);
    }
    void theProgramComputesTheSameAndSoDoesTheJob() {
        QFETCH(QString, scenario);
        const CommandRun alone = runProgram(m_scratch, scenario, {}, hostProgram());
        VERIFY_STATUS(alone, 0);
        const CommandRun run = capture(scenario);
        VERIFY_STATUS(run, 0);
        QVERIFY2(run.err.startsWith(alone.out), qPrintable(run.err));
        QCOMPARE(run.json["job"], m_scratch.path("out/capture.job.json"));
        VERIFY_REPLAYS(m_scratch);
    }

    void loopsAreFoldedAndBuffersNamed() {
        QCOMPARE(capture("loops").json["launches"], 113);
        const Job job = capturedJob(m_scratch);
        QCOMPARE(job.sources, QStringList{"mix_in.cl"});
        QCOMPARE(job.buffer("out")->file, "out.npy");
        QCOMPARE(job.buffer("x")->fill, 1.5);
        const Step& frames = job.steps[0];
        QCOMPARE(frames.repeat, "5");
        QCOMPARE(frames.steps[0].repeat, "10");
        QCOMPARE(frames.steps[0].steps[1].args["salt"], "1 + 100 * round + 2 * round_2");
        QCOMPARE(std::ranges::find(frames.steps, "scale", &Step::kernel)->global,
                 QStringList{"1024 / 2^round"});
        // The checks are worth something.
        m_scratch.write("out/mix_in.cl", m_scratch.read("out/mix_in.cl").replace("31", "32"));
        VERIFY_STATUS(runProgram(m_scratch, "run out/capture.job.json"), 1);
    }

    void aCaptureCanBeExportedAndCapturedAgain() {
        capture("shuffled 1");
        VERIFY_STATUS(runProgram(m_scratch, "export out/capture.job.json --to python --out again"), 0);
        const QString saved = capturedJob(m_scratch).views[0].buffer;
        VERIFY_STATUS(runProgram(m_scratch, "run out/capture.job.json --save " + saved + "=run.bin"), 0);
        VERIFY_STATUS(captured(m_scratch, "sh -c \"cd again && /usr/bin/python3 main.py\""), 0);
        QVERIFY(m_scratch.read("again/" + saved + ".bin") == m_scratch.read("run.bin"));
        VERIFY_REPLAYS(m_scratch);
    }

    void aPartStartsFromTheBuffersAsTheyStood() {
        for (const auto& [options, launches] : {std::pair("--launches 30-104", 75),
                                                {"--launches 112-", 1},
                                                {"--kernel scale", 9},
                                                {"--kernel mix_in --launches=-19", 20}}) {
            QCOMPARE(capture("loops", options).json["launches"], launches);
            if (launches == 20)
                VERIFY_STATUS(runProgram(m_scratch, "run out/capture.job.json"), 0);
            else
                VERIFY_REPLAYS(m_scratch);
        }
        VERIFY_CONTAINS(notesOf(capture("loops", "--kernel other")), "there were 113");
    }

    void checkNamesTheLineOfAnOverrun_data() {
        QTest::addColumn<int>("by");
        QTest::newRow("that goes unnoticed") << 1;
        QTest::newRow("that kills the program") << -2'000'000'000;
    }
    void checkNamesTheLineOfAnOverrun() {
        QFETCH(int, by);
        const CommandRun run = capture(QString("overrun %1").arg(by));
        QCOMPARE(run.json["launches"], 2);
        if (by < 0) {
            VERIFY_STATUS(run, 128 + SIGSEGV);
            VERIFY_CONTAINS(notesOf(run), "The program died (segmentation fault)");
        }
        const QJsonValue finding =
            runProgram(m_scratch, "check --json out/capture.job.json").json["findings"][0];
        QCOMPARE(finding["kind"], "out-of-bounds");
        QCOMPARE(finding["line"], 8);
        QCOMPARE(finding["launch"], 1);
    }

    void whatCannotBeCapturedIsNamed() {
        const CommandRun run = capture("without-source");
        VERIFY_CONTAINS(notesOf(run), "'mix_in' was left out, since its program has no source");
        VERIFY_CONTAINS(notesOf(run), "'bump' was left out, since it uses shared virtual memory");
        QCOMPARE(capturedJob(m_scratch).notices.size(), 2);
        VERIFY_REPLAYS(m_scratch);

        const CommandRun none = capture("--help");
        VERIFY_STATUS(none, 7);
        VERIFY_CONTAINS(notesOf(none), "its OpenCL loader has no layers");
        QVERIFY(none.json["job"].isNull() && !QFile::exists(m_scratch.path("out")));
    }

    void aCommandThatAUserEventHoldsBackIsNamed() {
        for (const char* scenario : {"overtaking 0", "overtaking 1"})
            VERIFY_CONTAINS(notesOf(capture(scenario)), "A user event held a command back");
        QCOMPARE(notesOf(capture("threads")), "");
        capture("overtaking 0", "--launches 2-");
        VERIFY_REPLAYS(m_scratch);
    }

    void aKillLeavesNoTrace() {
        m_scratch.write("killing.sh", R"("$1" large 1 && touch launched
            for try in $(seq 200); do ls -A out | grep -q . || break; sleep 0.05; done
            kill -9 $PPID)");
        QVERIFY(captured(m_scratch, "sh killing.sh " + hostProgram()).json["job"].isUndefined());
        QVERIFY(QFile::exists(m_scratch.path("launched")));
        QCOMPARE(
            QDir(m_scratch.path("out")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
            QStringList());
    }

    void theLimitEndsTheCaptureAndNotTheProgram() {
        const CommandRun run = capture("large 9", "--limit 4");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(notesOf(run), "limit of 4 MiB. It has 3 of the program's 9 launches");
    }

    void wrongInputIsRefusedBeforeTheProgramRuns() {
        capture("large 1");
        for (const auto& [line, message] : {std::pair("--out out -- touch ran", "already holds a capture"),
                                            {"--out new --launches 5-2 -- touch ran", "not a range"},
                                            {"--out new --limit 0 -- touch ran", "number of MiB"},
                                            {"--out /proc/new -- touch ran", "Cannot write"},
                                            {"--out new -- ./absent", "Cannot start"},
                                            {"--out new", "Name a folder and a program"}}) {
            const CommandRun run = runProgram(m_scratch, QString("capture --json ") + line);
            VERIFY_STATUS(run, 2);
            VERIFY_CONTAINS(run.error(), message);
        }
        QVERIFY(!QFile::exists(m_scratch.path("ran")) && !QFile::exists(m_scratch.path("new")));
    }

    void pyOpenClsOwnKernelsAreCaptured() {
        m_scratch.write("sums.py", R"(
import numpy as np, pyopencl as cl, pyopencl.array, pyopencl.scan
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
a = cl.array.to_device(queue, np.arange(50000, dtype=np.int32) % 7)
print(cl.array.sum(a * 3).get())
cl.scan.InclusiveScanKernel(queue.context, np.int32, "a + b", "0")(a)
print(a[1000:].get()[-1])
)");
        VERIFY_STATUS(captured(m_scratch, "/usr/bin/python3 sums.py"), 0);
        VERIFY_REPLAYS(m_scratch);
    }

    void aCopyOfBytesKeepsInsideItsBuffers() {
        m_scratch.write("k.cl", "kernel void k(global int* a) { a[get_global_id(0)] = get_global_id(0); }");
        const auto run = [&](const QByteArray& copy) {
            m_scratch.write("k.job.json", R"({"sources": ["k.cl"], "buffers": [{"name": "a", "size": 4},
                {"name": "b", "type": "short", "size": 3}], "steps": [{"kernel": "k", "global": 4}, {"copy": )" +
                                              copy + "}]}");
            return runProgram(m_scratch, "run k.job.json");
        };
        VERIFY_CONTAINS(run(R"(["a", "b"], "offset": [12, 2], "bytes": 4)").out, "0, 3, 0");
        VERIFY_CONTAINS(run(R"(["a", "a"], "offset": [8, 0], "bytes": 8)").out, "2, 3, 2, 3");
        QCOMPARE(runProgram(m_scratch, "debug k.job.json --element a=2 --json").json["item"][0], 2);
        VERIFY_CONTAINS(runProgram(m_scratch, "debug k.job.json --element a=0").err, "copies");
        VERIFY_CONTAINS(run(R"(["a", "b"], "bytes": 8)").err, "8 bytes from offset 0 of 'b', which has 6");
        VERIFY_CONTAINS(run(R"(["a", "a"], "offset": [4, 0], "bytes": 8)").err, "overlaps itself");
        VERIFY_CONTAINS(run(R"(["a", "b"], "offset": [4, 0])").err, "needs 'bytes'");
    }
};

KERNELSCOPE_TEST(CaptureTest)
#include "capture_test.moc"
