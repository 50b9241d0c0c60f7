#include "tests/ui/driven_window.h"

#include <QtWidgets>

using namespace kernelscope;
using namespace kernelscope::test;

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void init() { forgetEverything(); }

    void opensWithF1AndFollowsLinks() {
        DrivenWindow window("integer-loop");
        QTest::keyClick(window.windowHandle(), Qt::Key_F1);
        auto* page = window.control<QTextBrowser>("Page of the manual");
        QVERIFY(page);
        QVERIFY(page->toPlainText().startsWith("A five-minute tour"));
        auto* contents = window.control<QListWidget>("Contents of the manual");
        QCOMPARE(contents->count(), QDir(KERNELSCOPE_SOURCE_DIR "/docs").entryList({"*.md"}).size());

        emit page->anchorClicked(QUrl("window.md#lessons"));
        QCOMPARE(contents->currentItem()->text(), "The window");
        QCOMPARE(page->textCursor().block().text(), "Lessons");
        QVERIFY(page->viewport()->rect().contains(page->cursorRect()));

        window.enter("Search the manual", "libFuzzer");
        QCOMPARE(page->textCursor().selectedText(), "libFuzzer");
    }
};

KERNELSCOPE_TEST(ManualTest)
#include "manual_test.moc"
