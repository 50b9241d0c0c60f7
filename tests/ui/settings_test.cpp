#include "core/engine/device_listing.h"
#include "tests/support/oclgrind.h"
#include "tests/ui/driven_window.h"

#include <QtWidgets>

using namespace kernelscope;
using namespace kernelscope::test;

class SettingsTest : public QObject {
    Q_OBJECT

    /// The file's paths are moved into `lab`.
    static void install(const QString& name, const Scratch& lab) {
        const QString target = QSettings().fileName();
        QDir().mkpath(QFileInfo(target).path());
        writeFile(target, readFile(KERNELSCOPE_SOURCE_DIR "/tests/ui/stored/" + name, 100'000)
                              .replace("/srv/lab", lab.folder().toUtf8()));
    }

    /// A device's key ends in its name, which for a CPU differs from one machine to the next.
    static void renameCpu(const DeviceInfo& cpu) {
        const QVariantMap stored = QSettings().value("devices/parts").toMap();
        QCOMPARE(stored.size(), 1);
        QSettings().setValue(
            "devices/parts",
            QVariantMap{{stored.firstKey().section('/', 0, 1) + '/' + cpu.name, stored.first()}});
    }

private slots:
    void honoursVersion1() {
        const Scratch lab;
        copyCase(lab, "point.cl");
        lab.write("course/01-first/lesson.md", "# A first lesson\n");
        install("settings-1.conf", lab);
        QCOMPARE(QSettings().allKeys().join(' '),
                 "devices/parts devices/ticked files/folder files/recent lessons/folder lessons/passed "
                 "view/dark view/zoom window/geometry window/layout");
        QList<DeviceInfo> found;
        for (const QList<PlatformInfo>& platforms : listPlatforms())
            found = devicesOf(platforms);
        const auto cpu = std::ranges::find(found, DeviceKind::Cpu, &DeviceInfo::kind);
        QVERIFY(cpu != found.end());
        renameCpu(*cpu);

        const double plainSize = QFontInfo(QApplication::font()).pointSizeF();
        DrivenWindow window("integer-loop");
        QVERIFY(window.palette().window().color().lightness() > 200);
        QCOMPARE(QApplication::font().pointSizeF(), 1.1 * plainSize);
        QCOMPARE(window.size(), QSize(780, 640));
        QVERIFY(!window.findChild<QDockWidget*>("Messages")->isVisible());
        QVERIFY(window.findChild<QDockWidget*>("Parameters")->isVisible());

        // Without the file, the CPU would be in halves and the simulator not ticked.
        const DeviceSelection& devices = window.bench().devices();
        QTRY_VERIFY_WITH_TIMEOUT(!devices.isListing(), 60'000);
        QCOMPARE(devices.partsOf(*cpu).size(), 1);
        if (hasOclgrind())
            QCOMPARE(devices.ticked().last().kind, DeviceKind::Simulator);

        window.trigger("Lessons");
        const auto* lessons = window.control<QListWidget>("Lessons");
        QCOMPARE(lessons->item(0)->text(), "course");
        const QListWidgetItem* first = lessons->findItems("1. Your first work-item", Qt::MatchExactly).at(0);
        QCOMPARE(first->data(Qt::AccessibleDescriptionRole).toString(), "passed");

        answerWithPath("point.cl");
        window.trigger("Open");
        QCOMPARE(window.document().path(), lab.path("point.cl"));

        QMenu* recent = window.host().menu(Menu::File).findChild<QMenu*>();
        emit recent->aboutToShow();
        QCOMPARE(recent->actions().last()->text(), lab.path("divide.cl"));
    }
};

KERNELSCOPE_TEST(SettingsTest)
#include "settings_test.moc"
