#include "tests/ui/driven_window.h"

#include <QtWidgets>

#include <csignal>
#include <sys/resource.h>

using namespace kernelscope;
using namespace kernelscope::test;

/// To a program, a limit on the size of files is a disk that fills up in mid-write.
class FullDisk {
public:
    explicit FullDisk(rlim_t room) {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &m_usual);
        const rlimit tight{room, m_usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
    }
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &m_usual); }

private:
    rlimit m_usual{};
};

class FullDiskTest : public QObject {
    Q_OBJECT

    static QByteArray draftBytes() {
        const QDir drafts(dataFolder().filePath("drafts"));
        const QStringList names = drafts.entryList({"*.json"});
        return names.isEmpty() ? QByteArray() : readFile(drafts.filePath(names[0]), 1 << 20);
    }

    /// All that the window says from `act` on, until it has complained of `subject`.
    static QString messagesOf(DrivenWindow& window, rlim_t room, const QString& subject,
                              const std::function<void()>& act) {
        QString said;
        const QObject listener;
        connect(&window.bench(), &Workbench::showMessage, &listener,
                [&](Severity, const QString& text) { said += text + '\n'; });
        const FullDisk disk(room);
        act();
        std::ignore = QTest::qWaitFor([&] { return said.contains(subject); }, 30'000);
        return said;
    }

private slots:
    void init() { forgetEverything(); }

    void keepsTheOldFileTheTextAndTheDraft_data() {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QString>("file");
        for (const auto& [action, file] :
             QList<std::pair<const char*, const char*>>{{"Save", "k.cl"},
                                                        {"Save as", "other.cl"},
                                                        {"Save result", "out.npy"},
                                                        {"Save result", "out.csv"},
                                                        {"Save result", "out.bin"},
                                                        {"Save result", "out.png"},
                                                        {"Export trace", "trace.json"},
                                                        {"Save report", "report.html"},
                                                        {"Save results", "my.results.json"}})
            QTest::newRow(file) << action << file;
    }

    void keepsTheOldFileTheTextAndTheDraft() {
        QFETCH(QString, action);
        QFETCH(QString, file);
        const Scratch lab;
        const QByteArray old =
            "kernel void k(global int *out, int n) { out[get_global_id(1) * n + get_global_id(0)] = 1; }\n";
        DrivenWindow window(lab.write("k.cl", old));
        const QByteArray edited = QByteArray(old).replace("= 1", "= 1 + 77");
        window.pasteOver("k.cl", edited);
        QCOMPARE(window.runToEnd().status, Status::Finished);
        QTRY_VERIFY(draftBytes().contains("+ 77"));
        const QByteArray draft = draftBytes();
        lab.write(file, old);
        const QStringList files = QDir(lab.folder()).entryList(QDir::Files | QDir::Hidden);

        if (action != "Save")
            answerWithPath(lab.path(file));
        const QString complaint = "Cannot write " + lab.path(file);
        const QString said = messagesOf(window, 40, complaint, [&] { window.trigger(action); });
        VERIFY_CONTAINS(window.text("Document message"), complaint);
        QVERIFY2(!said.contains("Saved"), qPrintable(said));
        QCOMPARE(lab.read(file), old);
        QCOMPARE(QDir(lab.folder()).entryList(QDir::Files | QDir::Hidden), files);
        QCOMPARE(window.source(), edited);
        QVERIFY(window.isWindowModified());
        QCOMPARE(draftBytes(), draft);

        window.trigger("Save");
        QCOMPARE(lab.read("k.cl"), edited);
        QCOMPARE(window.text("Document message"), "");
    }

    void keepsTheOldJobAndTheForm() {
        const Scratch lab;
        DrivenWindow window(lab.write("k.cl", kernelWriting("n")));
        window.settle();
        window.enter("n", "41");
        answerWithPath(lab.write("k.job.json", "old"));
        messagesOf(window, 40, "k.job.json", [&] { window.trigger("Save as job"); });
        VERIFY_CONTAINS(window.text("Document message"), "Cannot write " + lab.path("k.job.json"));
        QCOMPARE(lab.read("k.job.json"), "old");
        QVERIFY(window.document().hasUnsavedForm());
    }

    void keepsTheLastDraftAndTriesAgain() {
        const Scratch lab;
        DrivenWindow window(lab.write("k.cl", kernelWriting("1")));
        window.settle();
        window.pasteOver("k.cl", kernelWriting("n + 2"));
        QTRY_VERIFY(draftBytes().contains("n + 2"));
        const QByteArray draft = draftBytes();
        messagesOf(window, 100, "Unsaved work", [&] { window.pasteOver("k.cl", kernelWriting("n + 3")); });
        VERIFY_CONTAINS(window.text("Document message"), "cannot be kept safe");
        QCOMPARE(draftBytes(), draft);
        window.runToEnd();
        QTRY_VERIFY(draftBytes().contains("n + 3"));
    }

    void leavesNoHalfCopyOfABundledJob() {
        const Scratch lab;
        DrivenWindow window("integer-loop");
        window.settle();
        window.pasteOver("integer-loop.cl", "// mine\n");
        answerWithPath(lab.folder());
        // There is room for the source, which is written first, and not for the job file.
        VERIFY_CONTAINS(messagesOf(window, 40, ".job.json", [&] { window.trigger("Save"); }), ".job.json");
        answerWithPath(lab.folder());
        window.trigger("Save");
        QCOMPARE(lab.read("integer-loop/integer-loop.cl"), "// mine\n");
    }

    void leavesNoHalfExport() {
        const Scratch lab;
        DrivenWindow window(lab.write("k.cl", kernelWriting("1")));
        window.settle();
        answerWithPath(lab.path("k.job.json"));
        window.trigger("Save as job");
        answerWithPath(lab.folder());
        VERIFY_CONTAINS(messagesOf(window, 100, "exported", [&] { window.trigger("Job folder"); }),
                        "Nothing was exported. Cannot write");
        QCOMPARE(QDir(lab.folder()).entryList(QDir::Dirs | QDir::NoDotAndDotDot), QStringList());
    }

    void keepsTheSettingsAndTheLessonsPassed() {
        QSettings().setValue("lessons/passed", "01-first-work-item");
        const QByteArray before = readFile(QSettings().fileName(), 9999);
        DrivenWindow window("integer-loop");
        window.settle();
        // The disk fills up within the old settings, and then within the new one.
        for (const qsizetype room : {before.size() / 2, before.size() + 12}) {
            VERIFY_CONTAINS(messagesOf(window, room, "Settings", [&] { window.trigger("Dark theme"); }),
                            "cannot be kept");
            QCOMPARE(readFile(QSettings().fileName(), 9999), before);
        }
        window.trigger("Dark theme");
        QCOMPARE(QSettings().allKeys().join(' '), "lessons/passed view/dark");
    }

    void keepsALearnersAnswer() {
        DrivenWindow window("01-first-work-item");
        QTRY_VERIFY(window.control("Lesson"));
        window.settle();
        const QString path = window.document().files().first()->path();
        const QByteArray starter = readFile(path, 9999);
        window.pasteOver("times_table.cl", starter + "// mine\n");
        answerWithButton(QMessageBox::Cancel);
        VERIFY_CONTAINS(messagesOf(window, 40, path, [&] { window.close(); }), "Cannot write " + path);
        QVERIFY(window.isVisible());
        QCOMPARE(readFile(path, 9999), starter);
        QCOMPARE(window.source(), starter + "// mine\n");
    }
};

KERNELSCOPE_TEST(FullDiskTest)
#include "full_disk_test.moc"
