#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

#include <QDirIterator>

using namespace kernelscope;
using namespace kernelscope::test;

/// A right answer, where the lesson or the machine is at fault.
class FairMarkingTest : public QObject {
    Q_OBJECT

    static void writeClass(const Scratch& scratch, const QByteArray& rules) {
        const QByteArray solution = "kernel void k(global int *out) { out[get_global_id(0)] = 1; }";
        scratch.write("ones/lesson.md", "# Ones");
        scratch.write("ones/lesson.json", R"({"version": 1)" + rules + '}');
        scratch.write("ones/ones.job.json", R"({"version": 1, "sources": ["ones.cl"],
            "params": [{"name": "group", "value": 4}, {"name": "right", "value": 1}],
            "buffers": [{"name": "out", "size": [8]}], "steps": [{"kernel": "k", "global": [8], "local": ["group"]}],
            "checks": [{"buffer": "out", "equals": "right"}]})");
        scratch.write("ones/ones.cl", "kernel void k(global int *out) {}");
        scratch.write("ones/solution.cl", solution);
        scratch.write("class/al.cl", solution);
        QDir(scratch.folder()).mkdir("tmp");
    }

    static void verifyUndecided(const Scratch& scratch, const CommandRun& run, const QString& cause) {
        VERIFY_STATUS(run, 4);
        VERIFY_CONTAINS(run.error(), cause);
        QCOMPARE(run.json["students"][0]["status"].toString(), "undecided");
        VERIFY_CONTAINS(scratch.read("grades.csv"), R"("al",,"undecided",,,,)");
    }

private slots:
    void aLessonThatNobodyCanPassFailsNobody_data() {
        QTest::addColumn<QByteArray>("rules");
        QTest::addColumn<bool>("hasSolution");
        QTest::addColumn<QString>("cause");
        const QByteArray unfit = R"(, "inputs": [{"group": 3}])";
        QTest::newRow("an input") << unfit << true << "group = 3";
        QTest::newRow("without a solution") << unfit << false << "group = 3";
        QTest::newRow("a check") << QByteArray(R"(, "inputs": [{"right": 2}])") << true << "right = 2";
        QTest::newRow("the contest") << QByteArray(R"(, "contest": {"group": 3})") << true << "group = 3";
    }
    void aLessonThatNobodyCanPassFailsNobody() {
        QFETCH(QByteArray, rules);
        QFETCH(bool, hasSolution);
        QFETCH(QString, cause);
        const Scratch scratch;
        writeClass(scratch, rules);
        if (!hasSolution)
            QFile::remove(scratch.path("ones/solution.cl"));
        verifyUndecided(scratch, runProgram(scratch, "mark ones class --csv grades.csv --json"), cause);
    }

    void oneAnswerIsNotBlamedEither() {
        const Scratch scratch;
        writeClass(scratch, R"(, "inputs": [{"group": 3}])");
        const CommandRun run = runProgram(scratch, "mark ones class/al.cl --json");
        VERIFY_STATUS(run, 4);
        VERIFY_CONTAINS(run.error(), "own code fails here too, with group = 3");
    }

    void aFullTemporaryFolderFailsNobody() {
        const Scratch scratch;
        writeClass(scratch, {});
        // The small disk exists only for this command, in a namespace of its own.
        const QString line = R"(-rm sh -c "mount -t tmpfs -o size=4k none tmp && %1")";
        if (runProgram(scratch, line.arg("true"), {}, "unshare").status != 0)
            QSKIP("This system lets no user mount a disk.");
        const CommandRun run = runProgram(
            scratch,
            line.arg("TMPDIR=$PWD/tmp '" + programPath() + "' mark ones class --csv grades.csv --json"), {},
            "unshare");
        verifyUndecided(scratch, run, scratch.path("tmp") + " is full");
    }

    void aLimitOnMemoryFailsNobody() {
        const Scratch scratch;
        writeClass(scratch, {});
        const CommandRun run = runProgram(
            scratch, "-c \"ulimit -v 1000000; '" + programPath() + "' mark ones class --json\"", {}, "bash");
        // Whether that much is enough depends on the driver and on the number of cores.
        const QString status = run.json["students"][0]["status"].toString();
        QVERIFY2(status == "passed" ||
                     (status != "failed" && run.status == 4 && run.error().contains("ulimit -v")),
                 qPrintable(run.out));
    }

    void theNextRunClearsWhatAKilledOneLeft() {
        const Scratch scratch;
        writeClass(scratch, {});
        scratch.write("class/al.cl", "kernel void k(volatile global int *out) { while (out[0] == 0) {} }");
        scratch.write("tmp/kernelscope-notes/mine.txt", "");
        const QMap<QString, QString> variables{{"TMPDIR", scratch.path("tmp")}};
        const auto folders = [&] {
            return QDir(scratch.path("tmp")).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
        };
        const auto holdsKernel = [&] {
            return QDirIterator(scratch.path("tmp"), {"*.so"}, QDir::Files, QDirIterator::Subdirectories)
                .hasNext();
        };
        QProcess marking;
        marking.setWorkingDirectory(scratch.folder());
        marking.start("env", {"TMPDIR=" + scratch.path("tmp"), programPath(), "mark", "ones", "class",
                              "--timeout", "500"});
        QTRY_VERIFY_WITH_TIMEOUT(holdsKernel(), 300000);
        const QStringList inUse = folders();
        VERIFY_STATUS(runProgram(scratch, "run ones/solution.cl", variables), 0);
        QCOMPARE(folders(), inUse);

        marking.kill();
        marking.waitForFinished(-1);
        VERIFY_STATUS(runProgram(scratch, "run ones/solution.cl", variables), 0);
        QCOMPARE(folders(), {"kernelscope-notes"});
    }
};

KERNELSCOPE_TEST(FairMarkingTest)
#include "fair_marking_test.moc"
