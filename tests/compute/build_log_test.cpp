#include "core/compute/build_log.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>

using namespace kernelscope;

class BuildLogTest : public QObject {
    Q_OBJECT

private slots:
    void readsPocl() {
        const QList<Diagnostic> expected = {
            {"", 3, 8, Severity::Error, "no matching function for call to 'sqrt'"},
            {"/my lab/twice.h", 2, 1, Severity::Warning, "unused: x"},
        };
        QCOMPARE(
            parseBuildLog("error: /c/pocl/kcache/tempfile_aB3.cl:3:8 <Spelling=/usr/share/pocl/r.h:9:2>: "
                          "no matching function for call to '_cl_sqrt'\n"
                          "warning: /my lab/twice.h:2:1: unused: x\n"
                          "Device pthread-x failed to build the program\n"),
            expected);
    }

    void readsNvidiaWithoutItsNoise() {
        const QList<Diagnostic> expected = {{"", 2, 5, Severity::Error, "expected ';'"},
                                            {"a.h", 7, 1, Severity::Note, "to match this"}};
        QCOMPARE(parseBuildLog(
                     "<kernel>:2:5: error: expected ';'\r\n    // b.cl:1:1: error: source text\r\n    ^\r\n"
                     "In file included from <kernel>:1:\r\na.h:7:1: note: to match this\r\n"
                     "(): Warning: Function f is a kernel, so overriding noinline attribute.\r\n"),
                 expected);
    }

    void readsIntelWithoutItsRemarks() {
        const QList<Diagnostic> expected = {
            {"", 3, 7, Severity::Error, "no matching function for call to 'sqrt'"}};
        QCOMPARE(parseBuildLog("Compilation started\n1:3:7: error: no matching function for call to 'sqrt'\n"
                               "    3 |  a[1]=sqrt(1,2);}\n      |       ^~~~\n"
                               "opencl-c.h:15003:30: note: candidate function not viable\n"),
                 expected);
        QCOMPARE(parseBuildLog("Device build done\nremark: <unknown>:0:0: Kernel was 16-way vectorized\n"
                               "Kernel \"k\" was successfully vectorized (16)\nDone.")
                     .size(),
                 0);
    }

    void readsAmd() {
        const QList<Diagnostic> expected = {{"", 4, 14, Severity::Error, "expected ';'"}};
        QCOMPARE(parseBuildLog(
                     "/tmp/comgr-01e5ad/input/CompileSource:4:14: error: expected ';'\n1 error generated.\n"),
                 expected);
    }

    void putsNvidiasLocalMemoryErrorInWords() {
        QCOMPARE(parseBuildLog(
                     "ptxas error   : Entry function 'hoard' uses too much shared data (0x1000004 bytes, "
                     "0x38c00 max)")
                     .at(0)
                     .message,
                 "'hoard' needs 16 MiB of local memory, and the device's limit is 227 KiB");
    }

    void errorsWithoutAPosition() {
        for (const auto& [log, part] :
             {std::pair{"Error(s) while linking: \nCannot find symbol f in kernel library", "'f'"},
              {"ptxas fatal   : Unresolved extern function 'f'", "'f'"},
              {"CompilerException Failed to lookup symbol k\nJIT session error: Symbols not found: [ f ]",
               "function 'f'"},
              {"ld.lld: error: undefined hidden symbol: f\n>>> referenced by /tmp/a.o:(k)", "function 'f'"},
              {"Cannot find symbol _Z21work_group_reduce_addi in kernel library", "'work_group_reduce_add'"},
              {"Compilation failed\nUnrecognized build options: -x", "-x"},
              {"ptxas error   : Entry function 'k' uses too much shared data", "shared data"},
              {"Invalid build option: -x", "-x"}}) {
            const auto diagnostics = parseBuildLog(log);
            QCOMPARE(diagnostics.size(), 1);
            QCOMPARE(diagnostics[0].line, 0);
            QCOMPARE(diagnostics[0].severity, Severity::Error);
            QVERIFY(diagnostics[0].message.contains(part));
        }
    }

    void randomLogsComeBack() {
        QRandomGenerator random(4);
        const auto pick = [&](const QStringList& items) { return items[random.bounded(int(items.size()))]; };
        const QStringList severities = {"note", "warning", "error"};
        for (int round = 0; round < 300; ++round) {
            const bool pocl = random.bounded(2);
            QString log;
            QList<Diagnostic> expected;
            for (int line = 1; line < 900; line += random.bounded(1, 400)) {
                expected << Diagnostic{
                    pick({"", "a.h", "/é b/c:d.h", "C:\\k.cl"}), line, random.bounded(1, 200),
                    Severity(random.bounded(3)),
                    pick({"expected ';'", "error: twice", "see b.h:1:2: there", "%1 \\ ünï", "my_cl_x"})};
                const Diagnostic& made = expected.last();
                const QString own = pocl ? "/t/tempfile_x.cl" : pick({"<kernel>", "input.cl"});
                const QString place =
                    (made.file.isEmpty() ? own : made.file) + QString(":%1:%2: ").arg(line).arg(made.column);
                const QString severity = severities[int(made.severity)] + ": ";
                log += (pocl ? severity + place : place + severity) + made.message +
                       pick({"\n", "\r\n", "\n\n", "\nerror: x;\n  ~^~\n"});
            }
            QCOMPARE(parseBuildLog(log), expected);
            QCOMPARE_LE(parseBuildLog(log.left(random.bounded(int(log.size())))).size(), expected.size() + 1);
        }
    }
};

KERNELSCOPE_TEST(BuildLogTest)
#include "build_log_test.moc"
