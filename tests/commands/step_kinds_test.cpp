#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// What each kind of step and check does, in each command that runs a job.
class StepKindsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    /// `out` starts as 0, 1, 2, 3, and `other` as four times 10. `rest` has further keys of the job. Single
    /// quotes stand for double ones.
    CommandRun command(const QString& line, const QString& steps, const QString& rest = {}) const {
        const QString job = "{'sources': ['k.cl'], 'params': [{'name': 'n', 'value': 4}],"
                            "'buffers': [{'name': 'out', 'type': 'float', 'size': 4, 'fill': 'i'},"
                            "{'name': 'other', 'type': 'float', 'size': 4, 'fill': 10},"
                            "{'name': 'wide', 'type': 'double', 'size': 4, 'fill': 'out[i] + 1e-9'},"
                            "{'name': 'pair', 'type': 'int2', 'size': 1, 'fill': [5, 6]}],"
                            "'steps': [";
        m_scratch.write("k.job.json", (job + steps + ']' + rest + '}').toUtf8().replace('\'', '"'));
        return runProgram(m_scratch, line + " k.job.json --json --device cpu");
    }

    static QString adding(const QString& by, const QString& keys = {}) {
        return "{'kernel': 'add', 'global': 4, 'args': {'by': '" + by + "'}" + keys + '}';
    }

private slots:
    void initTestCase() {
        m_scratch.write("k.cl",
                        "kernel void add(global float* out, float by) { out[get_global_id(0)] += by; }\n"
                        "kernel void pick(global float* out, global const float* other) {\n"
                        "    out[get_global_id(0)] = other ? other[get_global_id(0)] : -1; }\n"
                        "kernel void root(global float* out) {\n"
                        "    out[get_global_id(0)] = sqrt(out[get_global_id(0)] - 1); }\n");
    }

    void stepsGiveTheirResult_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("out");
        QTest::newRow("until") << "{'repeat': 99, 'until': 'out[3] >= 7', 'steps': [" + adding("1") + "]}"
                               << "4 5 6 7";
        QTest::newRow("until comes after a round")
            << "{'repeat': 99, 'until': 1, 'steps': [" + adding("1") + "]}" << "1 2 3 4";
        QTest::newRow("when") << adding("100", ", 'when': 'out[0]'") + ',' + adding("1", ", 'when': 'out[1]'")
                              << "1 2 3 4";
        QTest::newRow("fill") << "{'fill': 'out', 'value': 'out[n - 1 - i] + other[0]'}" << "13 12 11 10";
        QTest::newRow("copy") << "{'copy': ['other', 'out']}, {'fill': 'other', 'value': 0}"
                              << "10 10 10 10";
        QTest::newRow("let, in order and by name") << "{'let': {'top': 'max(out)', 'by': 'top + sum(out) + "
                                                      "pair[0].y'}}, {'kernel': 'add', 'global': 4}"
                                                   << "15 16 17 18";
        QTest::newRow("let, from round to round") << "{'let': {'by': 1}}, {'repeat': 3, 'steps': [{'let': "
                                                     "{'by': '2 * by'}}, {'kernel': 'add', 'global': 4}]}"
                                                  << "14 15 16 17";
        QTest::newRow("a counter by name")
            << "{'repeat': 4, 'counter': 'by', 'steps': [{'kernel': 'add', 'global': 4}]}" << "6 7 8 9";
        QTest::newRow("offset") << "{'kernel': 'pick', 'global': 'n - 2', 'offset': 1}" << "0 10 10 3";
        QTest::newRow("null") << "{'kernel': 'pick', 'global': 2, 'args': {'other': null}}" << "-1 -1 2 3";
        QTest::newRow("a size from a buffer, and one of 0")
            << "{'kernel': 'pick', 'global': 'out[0]'}, {'kernel': 'pick', 'global': 'out[2]'}"
            << "10 10 2 3";
    }
    void stepsGiveTheirResult() {
        QFETCH(QString, steps);
        QFETCH(QString, out);
        VERIFY_STATUS(command("run --save out=o.csv", steps), 0);
        QCOMPARE(QString(m_scratch.read("o.csv").simplified()).remove(".0"), out);
    }

    void stepsNameTheirMistake_data() {
        QTest::addColumn<QString>("steps");
        const auto row = [](const QString& steps, const char* message) { QTest::newRow(message) << steps; };
        row("{'repeat': 2, 'until': 'out[4]', 'steps': []}", "'until': there is no out[4]");
        row("{'repeat': 2, 'until': '0 / out[0]', 'steps': []}", "neither true nor false");
        row(adding("1", ", 'when': 'out'"), "'out' is a buffer, and one number is needed");
        row("{'fill': 'pair', 'value': '2^31'}", "does not fit in int");
        row("{'fill': 'oot', 'value': 1}", "Did you mean 'out'");
        row("{'copy': ['wide', 'out']}", "cannot be copied");
        row("{'let': {'n': 1}}", "'n' is already taken");
        row(adding("late") + ", {'let': {'late': 1}}", "unknown name 'late'");
        row("{'record': {}}", "A record names 1 to 64 values");
        row("{'record': {'r': 'pair[0]'}}", "as in pair[0].x");
        row("{'kernel': 'pick', 'global': 1, 'offset': [1, 1]}", "and the offset has 2");
        row("{'kernel': 'pick', 'global': 1, 'offset': -1}", "must be at least 0");
        row("{'swap': ['out', 'other'], 'note': 1}", "steps[0].note");
    }
    void stepsNameTheirMistake() {
        QFETCH(QString, steps);
        const CommandRun run = command("run", steps);
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.error(), QTest::currentDataTag());
    }

    void aRunListsItsSeriesAndKernelsAndSaysThatItRanOut() {
        const CommandRun run =
            command("run", "{'repeat': 3, 'until': 'out[0] < 0', 'steps': [" + adding("2") +
                               ", {'record': {'least': 'min(out)'}}]}, {'kernel': 'pick', 'global': 4}");
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.json["records"]["least"], QJsonValue(QJsonArray{2, 4, 6}));
        QCOMPARE(run.json["kernels"][0]["name"], "add");
        QCOMPARE(run.json["kernels"][0]["launches"], 3);
        QCOMPARE(run.json["kernels"][1]["launches"], 1);
        QVERIFY(run.json["kernels"][0]["seconds"].toDouble() > 0);
        VERIFY_CONTAINS(run.json["notes"][0].toString(), "most rounds (3) before 'out[0] < 0' held");
    }

    void launchesTooManyToTimeAreStillCounted() {
        const CommandRun run = command("run", "{'repeat': 3000, 'steps': [" + adding("1") + "]}");
        QCOMPARE(run.json["kernels"][0]["launches"], 3000);
        QCOMPARE(run.json["kernels"][0]["estimated"], true);
    }

    void checksAllowWhatTheyState() {
        // Each check of `other`, which holds 10, with the number of elements that it refuses.
        const QList<std::pair<QString, int>> checks{{"'equals': '10 + i', 'atol': 1", 2},
                                                    {"'equals': '10 + i', 'rtol': 0.17", 1},
                                                    {"'equals': '10 + i', 'rtol': 0.1, 'atol': 1.75", 0},
                                                    {"'equals': '10 + i * 2^-20', 'ulp': 2", 1},
                                                    {"'equals': '10 + i', 'tolerance': 0.1", 2},
                                                    {"'equals': 'out[i] + max(out) + 6'", 3},
                                                    {"'against': 'out', 'atol': 8", 2},
                                                    {"'against': 'wide', 'atol': 7", 3},
                                                    {"'against': 'out', 'reduce': 'max', 'atol': 7", 0}};
        QStringList texts;
        for (const auto& [keys, wrong] : checks)
            texts << "{'buffer': 'other', " + keys + '}';
        const CommandRun run = command("run", adding("0"), ", 'checks': [" + texts.join(',') + ']');
        VERIFY_STATUS(run, 1);
        for (qsizetype i = 0; i < checks.size(); ++i)
            QVERIFY2(run.json["checks"][i]["mismatches"] == checks[i].second, qPrintable(checks[i].first));
    }

    void checksNameTheirMistake_data() {
        QTest::addColumn<QString>("keys");
        QTest::newRow("cannot be checked against 'pair'") << "'against': 'pair'";
        QTest::newRow("always equals itself") << "'against': 'out'";
        QTest::newRow("'rtol' must be at least 0") << "'equals': 0, 'rtol': -1";
        QTest::newRow("'atol' must be at least 0") << "'equals': 0, 'atol': '0 / 0'";
        QTest::newRow("'ulp' must be at least 0") << "'equals': 0, 'ulp': -1";
    }
    void checksNameTheirMistake() {
        QFETCH(QString, keys);
        const CommandRun run = command("run", adding("0"), ", 'checks': [{'buffer': 'out', " + keys + "}]");
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.error(), QTest::currentDataTag());
    }

    void compareAndTuneRunTheSteps() {
        const QString steps = "{'repeat': 99, 'until': 'out[0] >= 8', 'steps': [" + adding("n") +
                              "]}, {'copy': ['out', 'other']}";
        const CommandRun compared = command("compare --subdevices 2", steps);
        VERIFY_STATUS(compared, 0);
        QCOMPARE(compared.json["differences"][0]["mismatches"], 0);
        const CommandRun tuned =
            command("tune --sweep n=2,3", steps, ", 'checks': [{'buffer': 'other', 'equals': 'i + 8'}]");
        QCOMPARE(tuned.json["variants"][0]["status"], "ok");
        QCOMPARE(tuned.json["variants"][1]["status"], "wrong");
    }

    void checkNamesIdsWithTheirOffsetAndSeesANullPointer() {
        const CommandRun past =
            command("check", "{'repeat': 9, 'counter': 'k', 'until': 'k == 2', 'steps': ["
                             "{'kernel': 'pick', 'global': 3, 'offset': 'k', 'args': {'other': null}}]}");
        VERIFY_STATUS(past, 1);
        QCOMPARE(past.json["findings"][0]["launch"], 2);
        QCOMPARE(past.json["findings"][0]["item"][0], 4);
        VERIFY_STATUS(command("check", "{'kernel': 'add', 'global': 4, 'args': {'out': null, 'by': 1}}"), 1);
    }

    void theDebuggerFollowsCopiesFillsAndOffsets() {
        const QString steps = "{'repeat': 99, 'until': 'out[3] >= 6', 'steps': ["
                              "{'kernel': 'add', 'global': 2, 'offset': 2, 'local': 1, 'args': {'by': 1}}]},"
                              "{'copy': ['out', 'other']}, {'fill': 'out', 'value': 0}";
        const CommandRun copied = command("debug --element other=3", steps);
        VERIFY_STATUS(copied, 0);
        QCOMPARE(copied.json["launch"], 2);
        QCOMPARE(copied.json["item"][0], 3);
        QCOMPARE(copied.json["steps"][0]["writes"][0]["value"], 6);
        VERIFY_CONTAINS(command("debug --element out=3", steps).error(), "No kernel writes");
        VERIFY_CONTAINS(command("debug --item 1", steps).error(), "from the offset 2");
    }

    /// Only one group of the followed launch runs, which would make the `until` NaN.
    void theDebuggerComputesNothingFromAPartOfALaunch() {
        const CommandRun run =
            command("debug --item 3", "{'repeat': 2, 'until': 'out[0] / out[0]', 'steps': [" +
                                          adding("1", ", 'local': 1") + "]}");
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.json["steps"][0]["writes"][0]["value"], 4);
    }

    void aNanDoesNotLookConverged() {
        const QString root = "', 'steps': [{'kernel': 'root', 'global': 4}]}";
        VERIFY_CONTAINS(command("run", "{'repeat': 2, 'until': 'max(out[1], out[0]) < 1" + root).error(),
                        "a result that is nan");
        VERIFY_STATUS(command("run", "{'repeat': 2, 'until': 'out[0] != out[0] || out[0] < 1" + root), 0);
    }

    void randomIsRefusedWhereItWouldNotVary() {
        VERIFY_CONTAINS(command("run", "{'let': {'pivot': 'random()'}}," + adding("pivot")).error(),
                        "the same in every round");
    }

    void anExportStopsBeforeItLosesDigits() {
        VERIFY_STATUS(command("export --to python --out long",
                              "{'let': {'low': 'other[0] * 4000000001 * 1103515 % 1000'}}," + adding("low")),
                      0);
        VERIFY_CONTAINS(m_scratch.python("import runpy; runpy.run_path('long/main.py', run_name='__main__')"),
                        "too large for a double");
    }

    void theDebuggerFindsTheNaNThatEndsAJob() {
        const CommandRun run = command(
            "debug --nan", "{'repeat': 2, 'until': 'sum(out)', 'steps': [{'kernel': 'root', 'global': 4}]}");
        VERIFY_STATUS(run, 1);
        QCOMPARE(run.json["found"]["line"], 5);
    }
};

KERNELSCOPE_TEST(StepKindsTest)
#include "step_kinds_test.moc"
