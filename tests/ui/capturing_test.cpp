#include "tests/capture/captured_programs.h"
#include "tests/ui/driven_window.h"

#include <QtWidgets>

using namespace kernelscope;
using namespace kernelscope::test;

class CapturingTest : public QObject {
    Q_OBJECT

    static void capture(DrivenWindow& window, const Scratch& folder, const QString& command) {
        window.trigger("Capture a program");
        window.control<QLineEdit>("Working folder")->setText(folder.folder());
        window.control<QLineEdit>("Program")->setText(command);
        QTest::keyClick(window.control("Program"), Qt::Key_Return);
    }

private slots:
    void init() { forgetEverything(); }

    void listsTheLaunchesAndOpensAllOrOne() {
        const Scratch folder;
        DrivenWindow window("integer-loop");
        window.settle();
        capture(window, folder, hostProgram() + " loops");
        auto* table = window.control<QTableView>("Captured launches");
        QTRY_COMPARE_WITH_TIMEOUT(table->model()->rowCount(), 113, patience);
        QCOMPARE(table->model()->index(20, 1).data(), "scale");
        QVERIFY(table->model()->index(20, 4).data().toString().endsWith('s'));

        // The program gives 1.5 to the first launch of scale, and this second one gets half of that.
        table->selectRow(41);
        window.control<QPushButton>("Open this launch")->click();
        QTRY_VERIFY_WITH_TIMEOUT(window.document().path().endsWith("launch-41.job.json"), patience);
        const Array x = window.runToEnd().buffers["x"];
        QCOMPARE(x.elementText(0), "0.475");
        QCOMPARE(x.elementText(512), "0.75");

        window.trigger("Capture a program");
        window.control<QPushButton>("Open all")->click();
        const Outcome whole = window.runToEnd();
        QVERIFY(whole.checks.size() > 1 && std::ranges::all_of(whole.checks, &CheckResult::passed));
    }

    void stopEndsTheProgramAndKeepsItsLaunches() {
        const Scratch folder;
        DrivenWindow window("integer-loop");
        window.settle();
        capture(window, folder,
                QString(R"(sh -c "%1 large 2 && touch ran && exec sleep 600")").arg(hostProgram()));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(folder.path("ran")), patience);
        window.trigger("Stop");
        QTRY_COMPARE_WITH_TIMEOUT(window.control<QTableView>("Captured launches")->model()->rowCount(), 2,
                                  patience);
        VERIFY_CONTAINS(window.text("Capture message"), "was stopped");

        capture(window, folder, "./absent");
        QTRY_VERIFY(window.text("Capture message").contains("Cannot start"));
    }
};

KERNELSCOPE_TEST(CapturingTest)
#include "capturing_test.moc"
