#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QRandomGenerator>

using namespace kernelscope;
using namespace kernelscope::test;

/// Everything that walks a job's steps must take the same course.
class StepsTest : public QObject {
    Q_OBJECT

    static QString randomNumber(const QStringList& counters, int most, QRandomGenerator& random) {
        const QString constant = QString::number(1 + random.bounded(most));
        if (counters.isEmpty() || random.bounded(3) == 0)
            return constant;
        const QString& counter = counters[random.bounded(counters.size())];
        return QStringList{counter + " + " + constant, "1 + " + counter + " % 2",
                           counters.contains("k0") ? "later" : constant}[random.bounded(3)];
    }

    static QJsonArray randomSteps(const QStringList& counters, int depth, QRandomGenerator& random) {
        QJsonArray steps;
        for (int count = 1 + random.bounded(3); count > 0; --count) {
            const int kind = random.bounded(depth < 3 ? 5 : 3);
            if (kind == 0) {
                steps << QJsonObject{{"swap", QJsonArray{"a", "b"}}};
            } else if (kind < 3) {
                const QJsonArray by{randomNumber(counters, 9, random), randomNumber(counters, 9, random)};
                steps << QJsonObject{
                    {"kernel", "blend"},
                    {"global", QJsonArray{randomNumber(counters, 8, random)}},
                    {"split", random.bounded(2) == 0},
                    {"args",
                     QJsonObject{{"by", counters.contains("k0") && kind == 1 ? QJsonValue("pair") : by}}}};
            } else {
                QJsonObject repeat{{"repeat", randomNumber(counters, 2, random) + (kind == 3 ? " - 1" : "")}};
                const QStringList own =
                    random.bounded(4) ? QStringList(QString("k%1").arg(counters.size())) : QStringList();
                if (!own.isEmpty())
                    repeat["counter"] = own[0];
                repeat["steps"] = randomSteps(counters + own, depth + 1, random);
                steps << repeat;
            }
        }
        return steps;
    }

private slots:
    void aCounterReachesAVectorParameter() {
        const Scratch scratch;
        VERIFY_STATUS(
            runProgram(scratch, "run \"" + casePath("counter_in_vector.job.json") + "\" --save out=o.csv"),
            0);
        QCOMPARE(scratch.read("o.csv"), "6\n");
    }

    void costFollowsSizesThatChange() {
        const CommandRun run =
            runProgram(Scratch(), "check \"" + casePath("halving.job.json") + "\" --cost --json");
        QCOMPARE(run.json["cost"]["global_stores"], 131070);
    }

    void runCostAndExportAgreeOnRandomJobs() {
        QRandomGenerator random(12);
        for (int trial = 0; trial < 12; ++trial) {
            const Scratch scratch;
            // Each work-item stores twice, and counts itself.
            scratch.write(
                "k.cl",
                "kernel void blend(global uint* a, global const uint* b, global uint* items, int2 by) {"
                "size_t i = get_global_id(0); a[i] = 3 * a[i] + b[i] + by.x + 16 * by.y; items[i] += 1; }");
            const QJsonArray steps{
                QJsonObject{{"kernel", "blend"}, {"global", 32}, {"args", QJsonObject{{"by", 1}}}},
                QJsonObject{{"repeat", 2}, {"steps", randomSteps({}, 1, random)}},
                QJsonObject{{"repeat", 3}, {"counter", "k0"}, {"steps", randomSteps({"k0"}, 1, random)}}};
            const QByteArray job = R"({"version": 1, "sources": ["k.cl"],
                "params": [{"name": "later", "value": "k0 + 1"}, {"name": "pair", "value": ["later", "2 * k0"]}],
                "buffers": [{"name": "a", "size": 32, "fill": "i"}, {"name": "b", "size": 32, "fill": 5},
                            {"name": "items", "size": 32}],
                "reductions": [{"name": "all", "buffer": "items", "op": "sum"}], "steps": )" +
                                   QJsonDocument(steps).toJson(QJsonDocument::Compact) + '}';
            scratch.write("k.job.json", job);

            const CommandRun run =
                runProgram(scratch, "run k.job.json --json --device cpu --subdevices 2 --save a=run.bin");
            VERIFY_STATUS(run, 0);
            VERIFY_STATUS(runProgram(scratch, "export k.job.json --device cpu --to python --out ."), 0);
            const QString printed = scratch.python("import main; main.main()");
            QVERIFY2(!printed.contains("Error"), qPrintable(printed));
            QVERIFY2(scratch.read("a.bin") == scratch.read("run.bin"), job.constData());

            const CommandRun counted = runProgram(scratch, "check k.job.json --cost --json");
            QVERIFY2(counted.json["cost"]["global_stores"] == 2 * run.json["reductions"][0]["value"].toInt(),
                     qPrintable(job + counted.out));
        }
    }
};

KERNELSCOPE_TEST(StepsTest)
#include "steps_test.moc"
