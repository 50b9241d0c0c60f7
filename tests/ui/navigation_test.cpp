#include "tests/support/test_registry.h"
#include "tests/ui/driven_window.h"

#include <QtWidgets>

using namespace kernelscope;
using namespace kernelscope::test;

class NavigationTest : public QObject {
    Q_OBJECT

    static QByteArray bytesOf(const Array& array) {
        return {reinterpret_cast<const char*>(array.data.get()), array.bytes()};
    }

    static Decimal valueOf(DrivenWindow& window, const char* name) {
        return Decimal::fromText(expressionOf(window.document().viewedJob().param(name)->value)).value();
    }

private slots:
    void cleanup() { forgetEverything(); }

    void aPanKeepsPixelsAndRestsExactAndThenSmooth() {
        DrivenWindow window("mandelbrot");
        window.settle();
        QList<Frame> frames;
        connect(&window.runs(), &RunController::frameBegan, this,
                [&](Frame frame) { frames << std::move(frame); });
        QTest::keyClick(window.control("Picture"), Qt::Key_Left);
        const Outcome rested = window.settle();
        QVERIFY(!rested.panned);
        QVERIFY(
            std::ranges::any_of(frames, [](const Frame& frame) { return frame.panned && !frame.coarse; }));
        Engine fresh;
        QCOMPARE(bytesOf(rested.buffers["counts"]),
                 bytesOf(outcomeOf(fresh.run(window.runs().request())).buffers["counts"]));

        QTRY_VERIFY_WITH_TIMEOUT(!window.runs().isRefining(), patience);
        QCOMPARE(frames.last().params["samples"], 16);
        QCOMPARE(bytesOf(frames.last().buffers["counts"]), bytesOf(rested.buffers["counts"]));
        QVERIFY(bytesOf(frames.last().buffers["image"]) != bytesOf(rested.buffers["image"]));
        QVERIFY(!window.document().hasUnsavedWork());
    }

    void theWheelKeepsGoing() {
        DrivenWindow window("mandelbrot");
        window.settle();
        window.document().editJob(
            "Size", [](Job& job) { job.param("width")->value = job.param("height")->value = 64; });
        window.trigger("A small copy, at 1e-290");
        QCOMPARE(window.settle().status, Status::Finished);
        QTRY_VERIFY(window.coloursIn("Picture") > 50);
        const Decimal before = valueOf(window, "cx");
        QWidget* picture = window.control("Picture");
        QWheelEvent wheel({100, 80}, {}, {}, {0, 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        for (int notch = 0; notch < 120; ++notch)
            QApplication::sendEvent(picture, &wheel);
        QCOMPARE(valueOf(window, "span").toDouble(), 1e-300);
        const double moved = (before - valueOf(window, "cx")).toDouble();
        QVERIFY(moved > 1e-291 && moved < 5e-290);
        QCOMPARE(valueOf(window, "limit").toDouble(), 75000);
        QCOMPARE(window.settle().status, Status::Finished);
        VERIFY_CONTAINS(window.text("Note"), "Deep zoom");
        QTest::keyClick(picture, Qt::Key_Home);
        QCOMPARE(valueOf(window, "limit").toDouble(), 2000);
    }
};

KERNELSCOPE_TEST(NavigationTest)
#include "navigation_test.moc"
