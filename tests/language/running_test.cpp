#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// The real program, where a job's result hangs on how its source is read.
class RunningTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static QByteArray caseText(const QString& name) { return readFile(casePath(name), 1000); }

    static QMap<QString, QString> withoutArgumentInfo() {
        return {{"LD_PRELOAD", QCoreApplication::applicationDirPath() + "/../lib/libno_argument_info.so"},
                {"ASAN_OPTIONS", "verify_asan_link_order=0"}};
    }

    /// The values of the buffer `out`, or else the messages.
    QString resultOf(const QByteArray& source, const QString& options,
                     const QMap<QString, QString>& variables = {}) const {
        m_scratch.write("k.cl", source);
        const CommandRun run =
            runProgram(m_scratch, "run k.cl --device cpu --save out=o.csv " + options, variables);
        return run.status == 0 ? m_scratch.read("o.csv").simplified() : run.err;
    }

    /// A job whose launch asks to be split, and which checks that `out` is `expected`.
    void writeSplitJob(const QByteArray& source, const QString& launch, const QString& expected) const {
        m_scratch.write("k.cl", source);
        const QString job = R"({"sources": ["k.cl"], "options": "-DSIZE=get_global_size",
            "buffers": [{"name": "out", "size": [64, 512]}], "checks": [{"buffer": "out", "equals": "%1"}],
            "steps": [{"kernel": "k", "split": true, "global": [64, 512] %2}]})";
        m_scratch.write("k.job.json", job.arg(expected, launch).toUtf8());
    }

    CommandRun runSplit(const QByteArray& source, const QString& launch, const QString& expected) const {
        writeSplitJob("#define AT (get_global_id(1) * 64 + get_global_id(0))\n" + source, launch, expected);
        return runProgram(m_scratch, "run k.job.json --device cpu --subdevices 2");
    }

private slots:
    void typesNeedNoHelp() {
        QCOMPARE(resultOf(caseText("anonymous_union.cl"), "--global 2"), "x,y 1.0,2.0 2.0,4.0");
        QCOMPARE(resultOf(caseText("anonymous_union.cl"), "--global 1 --type out=float2"), "x,y 1.0,2.0");
        QCOMPARE(resultOf(caseText("atomic_type.cl"), "--global 100 --size out=1"), "100");
        QCOMPARE(resultOf("typedef global int* Ints; kernel void k(Ints out) { *out = 7; }", "--global 1"),
                 "7");
    }

    void namesComeFromTheSourceWhereTheDriverHasNone() {
        QCOMPARE(resultOf(caseText("no_arg_info.cl"), "--global 3 --set gain=2", withoutArgumentInfo()),
                 "0.0 2.0 4.0");
        QCOMPARE(
            resultOf("kernel void k(global int* out, local int* t, read_only image2d_t in, sampler_t s) {"
                     "*t = read_imagei(in, s, (int2)0).x; *out = *t; }",
                     "--global 1 --set in=5", withoutArgumentInfo()),
            "5");
    }

    void theDriversOwnMacrosDecideALayout() {
        const QByteArray source =
            "#if defined(__clang_major__) && __clang_major__ > 3 && !defined(__NO_SUCH__)\n"
            "typedef long T;\n#else\ntypedef char T;\n#endif\n"
            "kernel void k(global T* out) { *out = (T)1 << 40; }";
        QCOMPARE(resultOf(source, "--global 1"), "1099511627776");
    }

    void aRangeQueryBehindAnOptionKeepsTheLaunchWhole() {
        const CommandRun run = runSplit("kernel void k(global int* out) { out[AT] = SIZE(1); }", "", "512");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.err, "it calls get_global_size");
    }

    void groupsOfAnotherDimensionNeedALocalSize() {
        const QByteArray source = "kernel void k(global int* out) { out[AT] = get_num_groups(0) > 0; }";
        VERIFY_CONTAINS(runSplit(source, "", "1").err, "Give the launch a local size");
        const CommandRun given = runSplit(source, R"(, "local": [8, 8])", "1");
        VERIFY_STATUS(given, 0);
        QVERIFY(!given.err.contains("not split"));
    }

    void aConstBufferThatIsWrittenComesBackWhole() {
        const CommandRun run = runSplit(
            "kernel void k(global const int* out) { ((global int*)out)[AT] += AT + 1; }", "", "i + 1");
        VERIFY_STATUS(run, 0);
        QVERIFY(!run.err.contains("not split"));
    }

    void whatOnlyTheDriverKnowsRunsWhole() {
        // PoCL's own name for the built-in.
        const CommandRun run =
            runSplit("typedef int T; kernel void k(global T* out) { out[AT] = _cl_abs((int)AT); }", "", "i");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.err,
                        "not all of its code could be read. clang says: use of undeclared identifier");
    }

    void aJobRunsWithoutTheReader_data() {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QString>("reason");
        QTest::newRow("missing") << QByteArray() << "kernelscope-reader";
        QTest::newRow("crashing") << QByteArray("#!/bin/sh\nkill -SEGV $$\n") << "clang gave up";
    }
    void aJobRunsWithoutTheReader() {
        QFETCH(QByteArray, script);
        QFETCH(QString, reason);
        const Scratch copy;
        for (const QString suffix : {"", "-worker"})
            QVERIFY(QFile::copy(programPath() + suffix, copy.path("kernelscope" + suffix)));
        if (!script.isEmpty())
            QFile::setPermissions(copy.write("kernelscope-reader", script),
                                  QFile::ReadOwner | QFile::ExeOwner);
        const auto run = [&](const QMap<QString, QString>& variables = {}) {
            return runProgram(m_scratch, "run k.job.json --device cpu --subdevices 2", variables,
                              copy.path("kernelscope"));
        };
        const QByteArray source = "kernel void k(global const int* out) {"
                                  "((global int*)out)[get_global_id(1) * 64 + get_global_id(0)] = SIZE(1); }";
        writeSplitJob(source, "", "512");
        const CommandRun whole = run();
        VERIFY_STATUS(whole, 0);
        VERIFY_CONTAINS(whole.err, "is not split");
        VERIFY_CONTAINS(whole.err, reason);
        VERIFY_CONTAINS(run(withoutArgumentInfo()).err, "The driver does not tell the arguments of 'k'");

        writeSplitJob("typedef int T; kernel void k(global T* out) {}", "", "0");
        const CommandRun untyped = run();
        VERIFY_CONTAINS(untyped.err, "--type out=");
        VERIFY_CONTAINS(untyped.err, reason);
    }
};

KERNELSCOPE_TEST(RunningTest)
#include "running_test.moc"
