#include "core/analysis/classroom/class_reports.h"
#include "core/analysis/lessons/new_lesson.h"
#include "core/engine/device_listing.h"
#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

class ClassTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static QByteArray doubling(const QByteArray& body) {
        return "kernel void twice(global const float *in, global float *out) {\nint i = get_global_id(0);\n" +
               body + "\n}\n";
    }
    static QJsonObject studentIn(const CommandRun& run, const QString& name) {
        for (const QJsonValue student : run.json["students"].toArray())
            if (student["name"] == name)
                return student.toObject();
        return {};
    }
    /// `entries` is a Python dictionary, in which `k(body)` is a kernel.
    void writeZip(const QString& name, const QString& entries) const {
        QCOMPARE(m_scratch.python(R"(import io, zipfile
def k(body): return 'kernel void twice(global const float *in, global float *out) {\nint i = get_global_id(0);\n' + body + '\n}\n'
def pack(to, entries):
    with zipfile.ZipFile(to, 'w', zipfile.ZIP_DEFLATED) as z:
        for name, data in entries.items(): z.writestr(name, data)
    return to
def inner(entries): return pack(io.BytesIO(), entries).getvalue()
)" + QString("pack('%1', %2)").arg(name, entries)),
                 "");
    }
    QList<Submission> submissionsOf(const QString& name) const {
        return classListOf(readHandedIn(m_scratch.path(name), [] {}), loadLesson(m_scratch.path("twice")))
            .submissions;
    }
    QStringList outlineOf(const QString& name) const {
        QStringList lines;
        for (const Submission& each : submissionsOf(name))
            lines << QStringList{each.name, each.id, each.answer ? each.answer->text : each.obstacle}.join(
                '|');
        return lines;
    }

private slots:
    void initTestCase() {
        m_scratch.write("twice/lesson.md", "# Doubling\n![A plan](plan.png)\n");
        m_scratch.write("twice/plan.png", "picture");
        m_scratch.write(
            "twice/lesson.json",
            readFile(KERNELSCOPE_SOURCE_DIR "/tests/teaching/lesson-version-1-criteria.json", 1 << 20));
        m_scratch.write("twice/twice.job.json", R"json({"version": 1, "sources": ["twice.cl"],
            "params": [{"name": "N", "value": 8}, {"name": "seed", "value": 1}],
            "buffers": [{"name": "in", "size": ["N"], "fill": "seed + random()"}, {"name": "out", "size": ["N"]}],
            "steps": [{"kernel": "twice", "global": ["N"]}]})json");
        m_scratch.write("twice/twice.cl", doubling(""));
        m_scratch.write("twice/solution.cl", doubling("out[i] = 2 * in[i]; // The lecturer's"));
    }

    void aMoodleZipIsMarkedWhateverIsInIt() {
        writeZip("class.zip", R"({
            'Zoe\u0308 M\u00fcller_101_assignsubmission_file_/a.cl': '\ufeff' + k('out[i] = in[i] * 2;').replace('\n', '\r\n'),
            '__MACOSX/Zoe\u0308 M\u00fcller_101_assignsubmission_file_/._a.cl': 'junk',
            '=SUM(A1)_102_assignsubmission_file_/a.cl': k('out[i] = 3 * in[i]; // <script>'),
            'Ann "Red" O\'Neil_103_assignsubmission_file_/a.cl': k('while (((volatile global float*)out)[i] == 0) {}'),
            'Crash_104_assignsubmission_file_/a.cl': k('out[i + (1L << 40)] = 1;'),
            'Empty_105_assignsubmission_file_/a.cl': '',
            'Missing_106_assignsubmission_file_/': '',
            'Doubled_107_assignsubmission_file_/a.cl': k('out[i] = 0;'),
            'Doubled_107_assignsubmission_file_/a (1).cl': k('out[i] = 2 * in[i] + 0 * in[0];'),
            'Copier_108_assignsubmission_file_/a.cl': '#include "../Doubled_107_assignsubmission_file_/a (1).cl"'})");
        const CommandRun run = runProgram(
            m_scratch, "mark twice class.zip --csv grades.csv --feedback pages --timeout 3 --json");
        VERIFY_STATUS(run, 0);
        const QList<std::tuple<QString, QString, double, QString>> expected{
            {"Zoë Müller", "passed", 9.5, "Right on 2 inputs"},
            {"=SUM(A1)", "failed", 0, "'out' is wrong in 8 elements"},
            {"Ann \"Red\" O'Neil", "failed", 0, "3 s"},
            {"Crash", "failed", 0, "Out of bounds"},
            {"Empty", "missing", 0, "a.cl is empty"},
            {"Missing", "missing", 0, "Nothing was handed in"},
            {"Doubled", "failed", 7,
             "Read each input once. Global loads: 16, and the lesson asks for at most 8. 2 .cl files were "
             "handed in, and only a (1).cl was marked"},
            {"Copier", "failed", 0, "An answer can include only"}};
        QCOMPARE(run.json["students"].toArray().size(), expected.size());
        for (const auto& [name, status, points, reason] : expected) {
            const QJsonObject student = studentIn(run, name);
            VERIFY_CONTAINS(student["reason"].toString(), reason);
            QCOMPARE(student["status"].toString(), status);
            QCOMPARE(student["passed"].toBool(), status == "passed");
            QCOMPARE(student["points"].toDouble(), points);
        }
        QCOMPARE(
            m_scratch.python("import csv\nrows = list(csv.reader(open('grades.csv', encoding='utf-8-sig')))\n"
                             "for r in rows[:3] + rows[5:6]: print('|'.join(r[:7]))"),
            "Name|Id|Result|Points|Results|Check|One read\n'=SUM(A1)|102|failed|0|0|0|0\n"
            "Ann \"Red\" O'Neil|103|failed|0|0|0|0\nDoubled|107|failed|7|5|2|0");
        QCOMPARE(QDir(m_scratch.path("pages")).entryList(QDir::Files).size(), expected.size());
        const QString page = m_scratch.read("pages/SUM-A1-102.html");
        QVERIFY(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("<svg"));
        QVERIFY(!page.contains("The lecturer") && !page.contains("Doubled"));
        VERIFY_CONTAINS(m_scratch.read("pages/Doubled-107.html"), "Intended: in");
    }

    void namesAreReadAsPlatformsWriteThem() {
        writeZip("canvas.zip", R"({
            'lab 1/doejane_LATE_12_900_a.cl': 'old', 'lab 1/doejane_LATE_12_901_a-1.cl': 'new',
            'lab 1/doejane_13_902_a.CL': 'namesake', 'lab 1/roe_14_903_report.pdf': '',
            'lab 1/zed_15_904_all.zip': inner({'src/a.cl': 'packed', 'more.zip': inner({'b.cl': 'deep'})}),
            'lab 1\\Li Wei_16_assignsubmission_file_a.cl.txt': 'flat'.encode('utf-16'), 'lab 1/.DS_Store': ''})");
        QCOMPARE(outlineOf("canvas.zip"),
                 QStringList({"doejane|12|new", "doejane|13|namesake", "Li Wei|16|flat",
                              "roe|14|No .cl file was handed in, only report.pdf.", "zed|15|packed"}));

        // As an old Windows writes a name: in code page 437.
        writeZip("old.zip", "{'RenXe.cl': 'text'}");
        m_scratch.write("old.zip", m_scratch.read("old.zip").replace("RenXe", "Ren\x82"
                                                                              "e"));
        QCOMPARE(outlineOf("old.zip"), {"Renée||text"});

        m_scratch.write("folder/a.b.cl", "loose");
        m_scratch.write("folder/bo/lab/x.cl", "deep");
        m_scratch.write("folder/grades.csv", "");
        QVERIFY(QFile::link(m_scratch.path("twice/solution.cl"), m_scratch.path("folder/cy.cl")));
        QCOMPARE(
            outlineOf("folder"),
            QStringList({"a.b||loose", "bo||deep",
                         "cy||cy.cl cannot be marked. It is a link or a special file, and was not read."}));
        m_scratch.write("alone/di/x.cl", "only");
        QCOMPARE(outlineOf("alone"), {"di||only"});
    }

    void ownNamesAreNotTakenForCanvas() {
        writeZip("own.zip", "{'hw_1_1001_a.cl': 'a', 'hw_1_1002_b.cl': 'b', 'hw_1_1003_c.cl': 'c'}");
        QCOMPARE(outlineOf("own.zip"), QStringList({"hw_1_1001_a||a", "hw_1_1002_b||b", "hw_1_1003_c||c"}));
        writeZip("alike.zip", "{'hw_1_1001_k.cl': 'a', 'hw_1_1002_k.cl': 'b', 'readme_smith.cl': 'c'}");
        QCOMPARE(outlineOf("alike.zip"),
                 QStringList({"hw_1_1001_k||a", "hw_1_1002_k||b", "readme_smith||c"}));
        writeZip("one.zip", "{'doe_12_900_a.cl': 'old', 'doe_12_901_a-1.cl': 'new'}");
        QCOMPARE(outlineOf("one.zip"), {"doe|12|new"});
    }

    void everyFileHasItsStudent_data() {
        QTest::addColumn<QString>("entries");
        QTest::addColumn<QStringList>("students");
        QTest::addColumn<QStringList>("unclaimed");
        QTest::newRow("Canvas") << "{'doe_12_900_a.cl': 'a', 'doe_12_901_notes.pdf': '', "
                                   "'poe_LATE_13_text.html': '', 'roe_14_link.html': ''}"
                                << QStringList{"doe|12|a",
                                               "poe|13|No .cl file was handed in, only text.html.",
                                               "roe|14|No .cl file was handed in, only link.html."}
                                << QStringList();
        QTest::newRow("anonymous")
            << "{'anon_aB3dE_900_a.cl': 'a', 'anon_aB3dE_901_a.h': '', 'LATE_anon_12345_902_a.cl': 'b', "
               "'LATE_anon_12345_903_b_1_2_c.pdf': '', 'anon_zzzzz_text.html': ''}"
            << QStringList{"anon_12345|12345|b", "anon_aB3dE|aB3dE|a",
                           "anon_zzzzz|zzzzz|No .cl file was handed in, only text.html."}
            << QStringList();
        QTest::newRow("Blackboard")
            << R"({'Lab_1_2_jo_li_attempt_2026-03-01-10-00-00.txt': 'Name: Jo Li (jo_li)\r\nAssignment: Lab_1_2',
                   'Lab_1_2_jo_li_attempt_2026-03-01-10-00-00_z.cl': 'old',
                   'Lab_1_2_jo_li_attempt_2026-03-02-09-00-00_a.cl': 'new',
                   'Lab_1_2_bo_li_attempt_2026-03-01-11-00-00.txt': '',
                   'Lab_1_2_bo_li_attempt_2026-03-01-11-00-00_all.zip': inner({'a.cl': 'packed'})})"
            << QStringList{"bo_li|bo_li|packed", "Jo Li|jo_li|new"} << QStringList();
        QTest::newRow("Moodle by sections")
            << "{'one/Al_1_assignsubmission_file/a.cl': 'a', 'one/Bo_2_assignsubmission_file/a.cl': 'b', "
               "'two/Cy_3_assignsubmission_onlinetext/onlinetext.html': '', 'grades.csv': ''}"
            << QStringList{"Al|1|a", "Bo|2|b", "Cy|3|No .cl file was handed in, only onlinetext.html."}
            << QStringList{"grades.csv"};
        QTest::newRow("beside the class")
            << "{'lab/al.cl': 'a', 'lab/bo.md': '', 'lab/cy.cl': 'c', 'lab/common.h': '', 'di.pdf': '', "
               "'README.md': ''}"
            << QStringList{"al||a", "bo||No .cl file was handed in, only bo.md.", "cy||c",
                           "di||No .cl file was handed in, only di.pdf."}
            << QStringList{"README.md", "lab/common.h"};
    }
    void everyFileHasItsStudent() {
        QFETCH(QString, entries);
        QFETCH(QStringList, students);
        QFETCH(QStringList, unclaimed);
        writeZip("files.zip", entries);
        QCOMPARE(outlineOf("files.zip"), students);
        const HandedIn handedIn = readHandedIn(m_scratch.path("files.zip"), [] {});
        const ClassList list = classListOf(handedIn, loadLesson(m_scratch.path("twice")));
        QCOMPARE(list.unclaimed, unclaimed);
        qsizetype owned = 0;
        for (const Submission& each : list.submissions)
            owned += each.files.size();
        QCOMPARE(owned + unclaimed.size(), handedIn.files.size());
    }

    void aRenamedHeaderIsFound() {
        writeZip(
            "headers.zip",
            R"({'doe_12_900_a-1.cl': '#include "two.h"\n#include "step-2.h"\n' + k('out[i] = TWO * in[i];'),
            'doe_12_901_two.h': '#define TWO 3', 'doe_12_902_two-1.h': '#define TWO 2', 'doe_12_903_step-2.h': ''})");
        const CommandRun run = runProgram(m_scratch, "mark twice headers.zip --json");
        VERIFY_STATUS(run, 0);
        QCOMPARE(studentIn(run, "doe")["status"].toString(), "passed");
        QCOMPARE(studentIn(run, "doe")["files"].toArray().size(), 4);
    }

    void aRelativeFolderIsMarkedAgainWithoutLoss() {
        m_scratch.write("near/a.cl", m_scratch.read("twice/solution.cl"));
        m_scratch.write("near/b.c", m_scratch.read("twice/solution.cl"));
        for (int round = 0; round < 2; ++round) {
            const CommandRun run =
                runProgram(m_scratch, "mark twice near --csv near/grades.csv --feedback near/pages --json");
            VERIFY_STATUS(run, 0);
            QCOMPARE(run.json["students"].toArray().size(), 2);
            QCOMPARE(studentIn(run, "a")["status"].toString(), "passed");
            QCOMPARE(studentIn(run, "b")["status"].toString(), "missing");
        }
        const QByteArray page = m_scratch.read("near/pages/a.html");
        m_scratch.write("far/a.cl", "A namesake in another class.");
        VERIFY_STATUS(runProgram(m_scratch, "mark twice far --feedback near/pages"), 2);
        for (const QString file :
             {"near/a.cl", "twice/lesson.json", "twice/solution.cl", "near/pages/a.html"})
            VERIFY_CONTAINS(runProgram(m_scratch, "mark twice near --feedback near/pages --csv " + file).err,
                            "would replace");
        QCOMPARE(m_scratch.read("near/pages/a.html"), page);
        m_scratch.write("near/pages/a.html", QByteArray(page).replace("Passed", "Well done"));
        VERIFY_STATUS(runProgram(m_scratch, "mark twice near --feedback near/pages"), 2);
    }

    void anArchiveStaysWithinBounds() {
        writeZip("wild.zip", "{'../../up.cl': '', '/root.cl': '', 'large.cl': ' ' * 2**25, "
                             "'many.zip': inner({f'{n}.cl': ' ' * 2**20 for n in range(3)})}");
        const CommandRun run = runProgram(m_scratch, "mark twice wild.zip --feedback deep/er/pages --json");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(studentIn(run, "large")["reason"].toString(), "larger than the limit of 1 MiB");
        VERIFY_CONTAINS(studentIn(run, "many")["reason"].toString(), "larger than the limit of 1 MiB");
        QCOMPARE(QDir(m_scratch.path("deep/er/pages")).entryList(QDir::Files),
                 QStringList({"large.html", "many.html", "root.html", "up.html"}));

        writeZip("flood.zip", "{f'{n}.cl': '' for n in range(20001)}");
        VERIFY_CONTAINS(errorOf([&] { submissionsOf("flood.zip"); }), "20,000 files");
        m_scratch.write("cut.zip", m_scratch.read("wild.zip").left(200));
        VERIFY_STATUS(runProgram(m_scratch, "mark twice cut.zip"), 2);
        VERIFY_STATUS(runProgram(m_scratch, "mark twice twice/solution.cl --csv a.csv"), 2);
    }

    void aLostMachineFailsNobody() {
        const DeviceInfo near = defaultDevices(devicesOf(allPlatforms()), false).first();
        DeviceInfo gone = near;
        gone.address.host = "ssh:gone";
        gone.address.workerCommand = QStringList{"false"};
        const Lesson lesson = loadLesson(m_scratch.path("twice"));
        const QList<Submission> one{{.name = "Al", .answer = readAnswer(lesson.solution)}};
        TaskContext context;
        QCOMPARE(markClass(context, lesson, one, {{gone, gone, near}}).at(0).stateName(), "passed");
    }

    void aContestRanksTheRightAnswers() {
        QVERIFY(QDir().mkpath(m_scratch.path("race")));
        for (const char* name : {"lesson.md", "twice.job.json", "twice.cl", "solution.cl"})
            m_scratch.write(QString("race/") + name, m_scratch.read(QString("twice/") + name));
        m_scratch.write("race/lesson.json", R"({"version": 1, "contest": {"N": 64}})");
        m_scratch.write("runners/quick.cl", doubling("out[i] = 2 * in[i];"));
        m_scratch.write("runners/lazy.cl", doubling("if (i < 8) out[i] = 2 * in[i];"));
        const CommandRun run = runProgram(m_scratch, "mark race runners --json");
        VERIFY_STATUS(run, 0);
        QCOMPARE(studentIn(run, "quick")["place"].toInt(), 1);
        QVERIFY(studentIn(run, "quick")["seconds"].toDouble() > 0);
        QVERIFY(!studentIn(run, "lazy").contains("place"));
        QCOMPARE(studentIn(run, "lazy")["points"].toDouble(), 0);
    }

    void aHandoutMarksWithoutTheSolution() {
        const CommandRun run = runProgram(m_scratch, "export twice --to handout --out out --json");
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.json["files"].toVariant().toStringList().join(' ').remove("out/"),
                 "expected/accesses.json expected/in.npy expected/out.npy lesson.json lesson.md plan.png "
                 "twice.cl twice.job.json");
        QVERIFY(!m_scratch.read("out/lesson.json").contains("seed"));
        CommandRun marked = runProgram(m_scratch, "mark out twice/solution.cl --json");
        VERIFY_STATUS(marked, 0);
        QCOMPARE(marked.json["runs"].toArray().size(), 1);
        QCOMPARE(marked.json["points"].toDouble(), 9.5);
        VERIFY_STATUS(runProgram(m_scratch, "mark out out/twice.cl"), 1);
        VERIFY_CONTAINS(runProgram(m_scratch, "export twice --to handout --out twice --json").error(),
                        "has a solution.cl");

        QVERIFY(QDir(m_scratch.path("out/expected")).removeRecursively());
        QCOMPARE(loadLesson(m_scratch.path("out")).title, "Doubling");
        VERIFY_CONTAINS(runProgram(m_scratch, "mark out twice/solution.cl --json").error(),
                        "only its author");
        m_scratch.write("out/solution.cl", m_scratch.read("twice/solution.cl"));
        m_scratch.write("out/twice.cl", m_scratch.read("twice/solution.cl"));
        VERIFY_CONTAINS(runProgram(m_scratch, "export out --to handout --out again --json").error(),
                        "passes as it is");
    }

    void aHandoutLeavesOutTheVersions() {
        for (const char* name : {"lesson.md", "twice.cl", "solution.cl"})
            m_scratch.write(QString("versions/") + name, m_scratch.read(QString("twice/") + name));
        m_scratch.write("versions/model.cl", m_scratch.read("twice/solution.cl"));
        m_scratch.write("versions/twice.job.json",
                        m_scratch.read("twice/twice.job.json").insert(1, R"("versions": ["model.cl"], )"));
        VERIFY_STATUS(runProgram(m_scratch, "export versions --to handout --out plain"), 0);
        QCOMPARE(QDir(m_scratch.path("plain")).entryList({"*.cl"}), {"twice.cl"});
        QVERIFY(loadLesson(m_scratch.path("plain")).job.versions.isEmpty());
    }

    void storedAccessesAreRead() {
        const QString path = KERNELSCOPE_SOURCE_DIR "/tests/teaching/accesses-version-1.json";
        const AccessMap map = loadAccessMap(path);
        QCOMPARE(map.memories.at(0).touches.at(1).element, 8);
        QCOMPARE(accessMapText(map), readFile(path, 1000).trimmed());
    }

    void aStarterLacksTheSolution() {
        QCOMPARE(starterFrom("int f() { return 1; } // kernel\n__kernel void k() { if (1) { /* } */ } }\n"),
                 "int f() { return 1; } // kernel\n__kernel void k() {\n    // Your turn.\n}\n");
        QCOMPARE(starterFrom("a\n  // BEGIN SOLUTION\n  b\n  // END SOLUTION\nc"), "a\n  // Your turn.\nc");
        VERIFY_CONTAINS(errorOf([] { starterFrom("// BEGIN SOLUTION\n"); }), "no // END SOLUTION");
    }
};

KERNELSCOPE_TEST(ClassTest)
#include "class_test.moc"
