#include "tests/ui/driven_window.h"
#include "ui/widgets/formula_image.h"

#include <QSignalSpy>
#include <QtWidgets>

using namespace kernelscope;
using namespace kernelscope::test;

class ClassroomTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 120'000;

    /// A chart describes itself once it is painted.
    static QString textsIn(const DrivenWindow& window, const QString& chart) {
        QWidget* widget = window.control(chart);
        return widget && !widget->grab().isNull() ? widget->accessibleDescription() : QString();
    }
    static bool hasMessage(const DrivenWindow& window, const QString& part) {
        return QTest::qWaitFor([&] { return window.text("Document message").contains(part); }, patience);
    }

private slots:
    void init() { forgetEverything(); }

    void aNewcomerMeetsAShortKernel() {
        DrivenWindow window;
        QVERIFY(window.source().count('\n') < 40);
        window.control<QPushButton>("First lesson")->click();
        QTRY_COMPARE(window.text("Title of the lesson"), "1. Your first work-item");
    }

    void wrongCellsAndAccessesAreDrawn() {
        DrivenWindow window("04-two-dimensions");
        QTRY_VERIFY(window.action("Mark")->isEnabled());
        window.trigger("Mark");
        QTRY_VERIFY_WITH_TIMEOUT(textsIn(window, "Feedback").contains("Expected Yours Wrong"), patience);
        QVERIFY(window.coloursIn("Feedback") > 20);
        QWidget* cells = window.control<QAbstractScrollArea>("Feedback")->viewport();
        QTest::mouseDClick(cells, Qt::LeftButton, {}, {1, 1});
        QTRY_VERIFY_WITH_TIMEOUT(window.bench().debugger().stop(), patience);
        window.bench().debugger().close();

        window.trigger("Draw my accesses");
        QTRY_VERIFY_WITH_TIMEOUT(textsIn(window, "Feedback").contains("Intended: out"), patience);
        window.pasteOver("mirror.cl", window.source() + '\n');
        QVERIFY(!window.control("Feedback"));
        window.showResult("Accesses");
        VERIFY_CONTAINS(textsIn(window, "Feedback"), "Stale");
    }

    void formulasAreTypeset() {
        const Scratch lab;
        lab.write("one/lesson.md", "For $5 and $6, $a_i * b_i * c$ and `$x$`:\n\n$$\\frac{1}{2}$$\n");
        lab.write("one/k.cl", kernelWriting("0"));
        lab.write("one/k.job.json",
                  R"({"version": 1, "sources": ["k.cl"], "steps": [{"kernel": "k", "global": 1}]})");
        DrivenWindow window("integer-loop");
        answerWithPath(lab.path("one"));
        window.trigger("Open a folder of lessons");
        auto* list = window.control<QListWidget>("Lessons");
        emit list->itemActivated(list->item(1));
        QTRY_VERIFY(window.control("Lesson"));
        QCOMPARE(window.control<QTextBrowser>("Lesson")->toPlainText(),
                 QString("For $5 and $6, \ufffc and $x$:\n\ufffc"));

        const auto sizeOf = [&](const QString& tex) {
            return formulaImage(tex, window.font(), true, 1).size();
        };
        QVERIFY(sizeOf("\\frac{a}{b}").height() > 1.5 * sizeOf("a b").height());
        QVERIFY(sizeOf("\\alpha").width() < sizeOf("\\unknown").width() / 3);
        for (const QString& broken :
             {QString("\\frac{"), QString("}^_\\"), QString("\\left(\\sqrt"), QString(900, '{')})
            QVERIFY(!sizeOf(broken).isEmpty());
    }

    void anAssignmentIsSetHandedOutAndMarked() {
        const Scratch lab;
        const auto kernel = [](const QByteArray& body) {
            return "kernel void k(global int *out) {\n\n" + body + "\n}\n";
        };
        lab.write("course/notes.txt", "");
        lab.write("public/notes.txt", "");
        DrivenWindow window(lab.write("sevens.cl", kernel("out[get_global_id(0)] = 7;")));
        window.settle();
        answerWithPath(lab.path("course"));
        window.trigger("Save as lesson");
        QVERIFY(hasMessage(window, "The lesson is in"));
        auto* list = window.control<QListWidget>("Lessons");
        emit list->itemActivated(list->item(1));
        QTRY_VERIFY(window.control("Lesson"));
        QVERIFY(!window.source().contains('7'));

        answerWithPath(lab.path("public"));
        window.trigger("Export a handout");
        QVERIFY(hasMessage(window, "The handout is in"));
        answerWithPath(lab.path("public"));
        window.trigger("Open a folder of lessons");
        QCOMPARE(list->item(0)->text() + list->item(2)->text(), "publiccourse");

        lab.write("answers/Ann.cl", kernel("out[get_global_id(0)] = 3 + 4;"));
        lab.write("answers/Bo.cl", kernel("out[get_global_id(0)] = seven;"));
        answerWithPath(lab.path("answers"));
        window.trigger("Mark a folder of answers");
        QTRY_VERIFY_WITH_TIMEOUT(window.text("State of the class").contains("1 of 2 passed, 1 failed."),
                                 patience);
        const QSignalSpy visited(&window.bench(), &Workbench::showLocation);
        auto* table = window.control<QTableView>("Class");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(1, 0)).center());
        VERIFY_CONTAINS(window.source(), "seven");
        QCOMPARE(visited.last().at(1), 3);
        QVERIFY(window.control("Class"));
        answerWithPath(lab.path("grades.csv"));
        window.trigger("Save grades");
        VERIFY_CONTAINS(lab.read("grades.csv"), "\"Ann\",,\"passed\",2,1,1,");
        answerWithPath(lab.path("answers"));
        window.trigger("Save feedback");
        VERIFY_CONTAINS(lab.read("answers/Bo.html"), "undeclared identifier");
    }

    void thePresentationComesAndGoes() {
        DrivenWindow window("julia");
        const int before = window.fontMetrics().height();
        const QSize size = window.size();
        window.trigger("Presentation");
        QTRY_VERIFY(window.fontMetrics().height() > 1.25 * before);
        QVERIFY(window.isFullScreen() && !window.findChild<QDockWidget*>("Devices")->isVisible());
        QTRY_VERIFY(window.control<QSlider>("limit"));
        window.trigger("Larger text");
        window.trigger("Presentation");
        QTRY_COMPARE(window.size(), size);
        QCOMPARE(window.fontMetrics().height(), before);
        QVERIFY(window.findChild<QDockWidget*>("Devices")->isVisible() && !QSettings().contains("view/zoom"));
    }
};

KERNELSCOPE_TEST(ClassroomTest)
#include "classroom_test.moc"
