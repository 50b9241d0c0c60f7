#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// Every kind of file that a command writes, with the write failing part-way or another file in its place.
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

    void noOutputReplacesAnInputOrAnotherOutput_data() {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"run a.cl --trace a.cl", "run a.cl --trace link.json", "run a.cl --trace here/inc/../a.cl",
              "run a.cl --trace inc/a.h", "run a.cl --load d=in.csv --save d=./in.csv",
              "run a.job.json --save d=in.csv", "run a.job.json --save d=right.csv",
              "run a.cl --save d=new.csv --save e=new.csv", "run a.cl --save d=new.csv --save e=dangling.csv",
              "run a.cl --save d=new.csv --trace here/new.csv", "compare a.job.json --results a.job.json",
              "compare a.job.json --report b.cl", "compare a.cl --with b.cl --csv b.cl",
              "compare a.cl --csv new.csv --report new.csv", "compare a.cl --beside in.csv --csv in.csv",
              "tune a.cl --csv a.cl", "tune a.cl --cache new.csv --csv new.csv",
              "bench --results new.csv --csv new.csv"})
            QTest::newRow(command) << command;
    }
    void noOutputReplacesAnInputOrAnotherOutput() {
        QFETCH(QString, command);
        const Scratch scratch;
        const QByteArray kernel = "#include \"inc/a.h\"\nkernel void k(global int *d, global int *e) {}";
        const QMap<QString, QByteArray> files{
            {"a.cl", kernel},
            {"b.cl", kernel},
            {"inc/a.h", "// Mine."},
            {"in.csv", "d\n1\n"},
            {"right.csv", "d\n1\n"},
            {"a.job.json", R"({"version": 1, "sources": ["a.cl"], "versions": ["b.cl"],
                "buffers": [{"name": "d", "file": "in.csv"}, {"name": "e", "size": [1]}],
                "steps": [{"kernel": "k", "global": [1]}], "checks": [{"buffer": "d", "file": "right.csv"}]})"}};
        for (const auto [name, bytes] : files.asKeyValueRange())
            scratch.write(name, bytes);
        const CommandRun run =
            shell(scratch, "ln -s a.cl link.json; ln -s . here; ln -s new.csv dangling.csv; $0 " + command);
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.err, "would replace");
        for (const auto [name, bytes] : files.asKeyValueRange())
            QCOMPARE(scratch.read(name), bytes);
        QVERIFY(!QFileInfo::exists(scratch.path("new.csv")));
    }

    void anOutputMayReplaceWhatIsNotLost() {
        const Scratch scratch;
        VERIFY_STATUS(shell(scratch,
                            "$0 compare $1/ones.cl --results r.json --csv /dev/null --report /dev/null && "
                            "$0 compare $1/ones.cl --results r.json --beside r.json"),
                      0);
        const QJsonArray results = QJsonDocument::fromJson(scratch.read("r.json"))["results"].toArray();
        QVERIFY(results.last().toObject().contains("origin") &&
                !results.first().toObject().contains("origin"));
    }

    void aDimmedPictureStaysDim() {
        const Scratch scratch;
        const CommandRun run = shell(scratch, "$0 run $1/dim.cl --load d=$1/g.png --save d=o.png");
        VERIFY_STATUS(run, 0);
        const CommandRun back = shell(
            scratch,
            "echo 'kernel void k(global uchar *d) {}' > k.cl; $0 run k.cl --load d=o.png --save d=o.csv");
        VERIFY_STATUS(back, 0);
        QCOMPARE(scratch.read("o.csv"), "50,55\n60,65\n");
        VERIFY_CONTAINS(shell(scratch, "$0 run $1/dim.cl --global 2,2 --set 'd=4*i' --save d=o.png").err,
                        "0 to 6 is stretched");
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

    void aCompilerThatRunsOutOfMemoryEndsTheRun() {
        const Scratch scratch;
        // The limit is too tight for PoCL 3's compiler. Another driver may fit in it, or fail to load.
        scratch.write("k.cl", "kernel void k(global int* a) { a[0] = 700000; }");
        const CommandRun run =
            shell(scratch, "ulimit -v 700000; XDG_CACHE_HOME=$PWD timeout 120 $0 run k.cl");
        constexpr int hung = 124;
        QVERIFY(run.status != hung);
        if (run.err.contains("while starting or building") || run.err.contains("ran out of memory"))
            VERIFY_CONTAINS(run.err, "683 MiB by ulimit -v");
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
