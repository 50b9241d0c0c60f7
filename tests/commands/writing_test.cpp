#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// Every kind of file that a command writes, with the write failing part-way.
class WritingTest : public QObject {
    Q_OBJECT

    /// Runs a shell line in which $0 is the program, and $1 the folder of the test kernels.
    static CommandRun shell(const Scratch& scratch, const QString& line) {
        QProcess process;
        process.setWorkingDirectory(scratch.folder());
        process.start("bash", {"-c", line, programPath(), casePath({})});
        process.waitForFinished(-1);
        return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
    }

private slots:
    void aWriteThatFailsLeavesTheOldFile_data() {
        QTest::addColumn<QString>("command");
        for (const QString file : {"f.csv", "f.npy", "f.bin", "f.png", "f.bmp", "f.jpg"})
            QTest::newRow(qPrintable(file))
                << "run $1/nothing.cl --global 64,64 --set 'out=random()' --save out=" + file;
        QTest::newRow("trace.json") << "run $1/ones.cl --trace trace.json";
        QTest::newRow("report.html") << "compare $1/ones.cl --report report.html";
        QTest::newRow("results.json") << "compare $1/ones.cl --results results.json";
        QTest::newRow("times.csv") << "compare $1/ones.cl --csv times.csv";
        QTest::newRow("variants.csv") << "tune $1/ones.cl --csv variants.csv";
    }
    void aWriteThatFailsLeavesTheOldFile() {
        QFETCH(QString, command);
        const Scratch scratch;
        const QString file = QTest::currentDataTag();
        scratch.write(file, "old");
        const CommandRun run =
            shell(scratch, "LD_PRELOAD=$(dirname $0)/../lib/libfull_disk.so $0 " + command + " --device cpu");
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.err, "No space left");
        QVERIFY(!run.out.contains("Saved"));
        QCOMPARE(scratch.read(file), "old");
        QCOMPARE(QDir(scratch.folder()).entryList(QDir::Files | QDir::Hidden), QStringList(file));
    }

    void anExportThatFailsSaysSo() {
        const Scratch scratch;
        for (const QString kind : {"cpp", "python", "job"}) {
            const CommandRun run = shell(
                scratch, "LD_PRELOAD=$(dirname $0)/../lib/libfull_disk.so $0 export pi --out . --to " + kind);
            VERIFY_STATUS(run, 2);
            QVERIFY(!run.out.contains("Wrote"));
        }
    }

    void anExportThatFailsRemovesOnlyWhatItMade() {
        const Scratch scratch;
        // Short enough to be written whole, before the job file fills the disk.
        scratch.write("k.cl", "kernel void k(global int *a) {}");
        scratch.write("old/notes.txt", "mine");
        for (const QString folder : {"old", "new/deeper"})
            VERIFY_STATUS(
                shell(scratch,
                      "LD_PRELOAD=$(dirname $0)/../lib/libfull_disk.so $0 export k.cl --to job --out " +
                          folder),
                2);
        QCOMPARE(QDir(scratch.path("old")).entryList(QDir::Files | QDir::Hidden), QStringList("notes.txt"));
        QVERIFY(!QFileInfo::exists(scratch.path("new")));
    }

    void aLimitOnFileSizesIsAnErrorToo() {
        const Scratch scratch;
        scratch.write("f.csv", "old");
        VERIFY_STATUS(
            shell(scratch,
                  "ulimit -f 8000; $0 run $1/nothing.cl --global 1500000 --set out=i --save out=f.csv"),
            2);
        QCOMPARE(scratch.read("f.csv"), "old");
    }

    void outputThatCannotBeWrittenFailsTheCommand() {
        VERIFY_STATUS(shell(Scratch(), "$0 list --json > /dev/full"), 2);
        VERIFY_STATUS(shell(Scratch(), "$0 list > /dev/full"), 2);
    }

    void aSaveOutlivesTheReaderOfTheOutput() {
        const Scratch scratch;
        shell(scratch, "$0 run $1/ones.cl --global 2 --save out=f.csv | true");
        QCOMPARE(scratch.read("f.csv"), "1\n1\n");
    }
};

KERNELSCOPE_TEST(WritingTest)
#include "writing_test.moc"
