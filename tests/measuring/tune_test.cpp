#include "core/analysis/tune/sweep.h"
#include "tests/support/command_run.h"
#include "tests/support/mutation.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

class TuneTest : public QObject {
    Q_OBJECT

    static QString statusesOf(const CommandRun& run) {
        QStringList statuses;
        for (const QJsonValue variant : run.json["variants"].toArray())
            statuses << variant["status"].toString();
        return statuses.join(' ');
    }

private slots:
    void marksBadVariantsAndGoesOn() {
        const Scratch lab;
        lab.write("k.cl", R"(kernel void k(global volatile int *out, int mode) {
            int i = get_global_id(0);
            if (mode == 2) return;
            if (mode == 3) out[(long)(i + 1) << 42] = 1;
            while (mode == 4) out[i] = 0;
            out[i] = i;
        })");
        lab.write("k.job.json", R"({"version": 1, "sources": ["k.cl"],
            "params": [{"name": "mode", "value": 0, "sweep": [0, 2, 1, 3, 4, 5, 6]}],
            "constraints": ["mode != 1"],
            "buffers": [{"name": "out", "size": [64], "overwritten": true}],
            "steps": [{"kernel": "k", "global": [64], "local": ["mode == 5 ? 7 : 8"]}]})");
        const CommandRun run = runProgram(lab, "tune k.job.json --device cpu --timeout 2 --json --csv v.csv");
        VERIFY_STATUS(run, 0);
        QCOMPARE(statusesOf(run), "ok wrong invalid crashed timeout invalid ok");
        VERIFY_CONTAINS(run.json["variants"][1]["error"].toString(), "out[1] is 0");
        const auto seconds = [&](int variant) { return run.json["variants"][variant]["seconds"].toDouble(); };
        QCOMPARE(run.json["best"]["mode"], seconds(0) <= seconds(6) ? 0 : 6);
        QCOMPARE(lab.read("v.csv").count('\n'), 8);

        const CommandRun hopeless = runProgram(lab, "tune k.job.json --device cpu --sweep mode=2 --json");
        VERIFY_STATUS(hopeless, 1);
        VERIFY_CONTAINS(hopeless.error(), "No variant worked");
    }

    void verifiesByTheJobsChecks() {
        // Its partial sums differ with the group size, and 48 is no power of two.
        const CommandRun run =
            runProgram(Scratch(), "tune pi --device cpu --sweep group_size=16,48,128 --json");
        VERIFY_STATUS(run, 0);
        QCOMPARE(statusesOf(run), "ok wrong ok");
    }

    void sweepsABareKernel() {
        const Scratch lab;
        lab.write(
            "k.cl",
            "#define SHADOWED 2\n#ifndef GUARDED\n#define GUARDED 1\n#endif\n// #define GUARDED 3\n"
            "kernel void k(global int *out, int spare) { out[get_global_id(0)] = SHADOWED + 0 * GUARDED; }");
        const CommandRun locals = runProgram(lab, "tune k.cl --device cpu --global 48 --json");
        QCOMPARE(statusesOf(locals), "ok ok ok invalid invalid invalid invalid invalid invalid");
        QVERIFY(locals.json["best"]["local_x"].toInt() <= 16);

        const CommandRun defines = runProgram(
            lab, "tune k.cl --device cpu --sweep SHADOWED=4 --sweep GUARDED=1 --sweep spare=1,2 --json");
        QCOMPARE(statusesOf(defines), "ok ok");
        QCOMPARE(defines.json["diagnostics"].toArray().size(), 1);
        VERIFY_CONTAINS(defines.err, "k.cl:1:9: warning: The source defines SHADOWED itself");
        VERIFY_CONTAINS(runProgram(lab, "tune k.cl --device cpu --sweep spar=1 --json").error(),
                        "Did you mean 'spare'?");
    }

    void verifiesOnMoreThanZerosAndOutliers_data() {
        QTest::addColumn<QString>("statuses");
        QTest::newRow("skips.cl --sweep STEP=1,7,50") << "ok wrong wrong";
        QTest::newRow("skips.cl --sweep STEP=1,7 --set in=0") << "ok ok";
        QTest::newRow("sentinel.cl --sweep WRONG=0,1") << "ok wrong";
        QTest::newRow("scratch.cl --local 16 --sweep local_x=16,256") << "ok ok";
    }
    void verifiesOnMoreThanZerosAndOutliers() {
        QFETCH(QString, statuses);
        const QString line = QTest::currentDataTag();
        QCOMPARE(statusesOf(runProgram(Scratch(),
                                       QString("tune \"%1\" %2 --device cpu --json")
                                           .arg(casePath(line.section(' ', 0, 0)), line.section(' ', 1)))),
                 statuses);
    }

    void variesAnArgumentThatWasAssumed() {
        const Scratch lab;
        lab.write("k.cl", "kernel void k(global float *out, float gain) { out[get_global_id(0)] = "
                          "SKIP ? 2 : 2 * gain; }");
        QCOMPARE(statusesOf(runProgram(lab, "tune k.cl --device cpu --sweep SKIP=0,1 --json")), "ok wrong");
    }

    void variesABufferWithinItsOwnType() {
        const Scratch lab;
        lab.write("k.cl", "kernel void k(global const uint *in, global uint *out) {"
                          "out[get_global_id(0)] = SKIP ? 0 : in[get_global_id(0)]; }");
        lab.write("k.job.json", R"({"version": 1, "sources": ["k.cl"],
            "params": [{"name": "SKIP", "value": 0, "define": true, "sweep": [0, 1]}],
            "buffers": [{"name": "in", "type": "uchar4", "size": [1000]}, {"name": "out", "size": [1000]}],
            "steps": [{"kernel": "k", "global": [1000]}]})");
        QCOMPARE(statusesOf(runProgram(lab, "tune k.job.json --device cpu --json")), "ok wrong");
    }

    void namesTheAssumedArgumentsThatItCannotVary() {
        const Scratch lab;
        lab.write("k.cl", "kernel void k(global int *out, int factor, float gain, int spare) {"
                          "out[get_global_id(0)] = SKIP ? 2 : 2 * factor; }");
        const QString line = "tune k.cl --device cpu --sweep SKIP=0,1 --sweep spare=1";
        const CommandRun assumed = runProgram(lab, line + " --json");
        QCOMPARE(assumed.json["variants"][1]["unvaried"].toArray(), QJsonArray{"factor"});
        VERIFY_CONTAINS(runProgram(lab, line).out, "verified only with the assumed value of factor.");

        const CommandRun given = runProgram(lab, line + " --set factor=3 --json");
        QCOMPARE(statusesOf(given), "ok wrong");
        QVERIFY(given.json["variants"][0]["unvaried"].isUndefined());
    }

    void localMemoryFollowsTheGroup() {
        const KernelSignature kernel{"k", {{"t", ArgumentKind::Local}, {"table", ArgumentKind::Local}}};
        Job job{
            .params = {{"t", 16}},
            .steps = {Step{.kernel = "k", .global = {"1024"}, .local = {"16"}, .args = {{"table", 1000}}}}};
        applySetting(job, parseSweep("local_x=1"), {"256"}, {kernel});
        QCOMPARE(job.param("t")->value, 256);
        QCOMPARE(job.steps[0].args["table"], 1000);
    }

    void keepsARoundedGlobalSizeRounded() {
        Job job{.steps = {Step{.global = {"round_up(w, 8)", "h"}, .local = {"8", "8"}}}};
        applySetting(job, parseSweep("local_x=1 local_y=1"), {"32", "2"}, {});
        QCOMPARE(job.steps[0].global.join('|'), "round_up(w, 32)|h");
        QCOMPARE(job.steps[0].local.join('|'), "32|2");
    }

    void readsSweeps() {
        const Sweep sweep = parseSweep(" A = 1, 2,2,  B=min(A, 4),A == 1; local_x=8 ");
        QCOMPARE(sweepText(sweep), "A=1,2 B=min(A, 4),A == 1 local_x=8");
        QCOMPARE(sweep[1].values.size(), 2);
        VERIFY_CONTAINS(errorOf([] { parseSweep("A="); }), "such as");
        VERIFY_CONTAINS(errorOf([] { parseSweep("A=1 A=2"); }), "twice");

        Job job;
        Sweep huge;
        for (int axis = 0; axis < 40; ++axis) {
            job.params.append({.name = QString("p%1").arg(axis)});
            huge.append({job.params.last().name, {"0", "1"}});
        }
        VERIFY_CONTAINS(errorOf([&] { settingsOf(huge, job); }), "at most 4,096");

        QRandomGenerator random(7);
        for (int round = 0; round < 500; ++round) {
            Sweep read;
            if (errorOf([&] { read = parseSweep(mutated("A=1,2 B=min(A,4),8 local_x=8", random)); }) ==
                "no error")
                QVERIFY(std::ranges::none_of(read, [](const SweepAxis& axis) {
                    return axis.name.isEmpty() || axis.values.isEmpty();
                }));
        }
    }
};

KERNELSCOPE_TEST(TuneTest)
#include "tune_test.moc"
