#include "ui/main_window.h"

#include "ui/code/code_page.h"
#include "ui/compare/compare_tab.h"
#include "ui/cost/cost_page.h"
#include "ui/devices/devices_pane.h"
#include "ui/editor/editor_pane.h"
#include "ui/export/export_actions.h"
#include "ui/form/form_pane.h"
#include "ui/gallery/gallery_pane.h"
#include "ui/lessons/lessons_pane.h"
#include "ui/measuring/measurer.h"
#include "ui/output/output_pane.h"
#include "ui/problems/check_action.h"
#include "ui/problems/problems_pane.h"
#include "ui/results/result_pane.h"
#include "ui/run/run_controls.h"
#include "ui/shell/focus_order.h"
#include "ui/shell/settings.h"
#include "ui/shell/window_commands.h"
#include "ui/timeline/timeline_tab.h"
#include "ui/tune/tune_tab.h"
#include "ui/widgets/tab_stack.h"
#include "ui/work_items/work_items_page.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QLayout>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace kernelscope {

MainWindow::MainWindow(const QString& job) : m_bench(*this), m_files(m_bench) {
    setWindowIcon(QIcon(":/kernelscope.svg"));
    setAcceptDrops(true);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    addPanes();
    m_bench.addAction({Menu::View, "&Reset layout", "layout", "Put every pane back where it started"},
                      [this] { resetLayout(); });
    for (const auto signal : {&Document::filesChanged, &Document::textEdited, &Document::jobChanged})
        connect(&m_bench.document(), signal, this, &MainWindow::showTitle);
    connect(&m_bench.document(), &Document::opened, this, [this] {
        // Whoever is going through the gallery keeps their place in it.
        if (m_bench.document().isInferred() || !dock("Gallery")->isAncestorOf(focusWidget()))
            dock("Editor")->widget()->setFocus();
    });

    m_firstLayout = saveState();
    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray()))
        resize((screen()->availableSize() * 0.85).expandedTo({1280, 720}).boundedTo({1800, 1050}));
    if (!restoreState(QSettings().value("window/layout").toByteArray()))
        resetLayout();
    m_files.start(job);
}

MainWindow::~MainWindow() {
    // The panes refer to the Workbench, which as a member would be gone before them.
    m_bench.resultTabs().blockSignals(true);
    delete centralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::addPanes() {
    addRunControls(m_bench);
    addRunStatus(m_bench);
    setCentralWidget(new ResultPane(m_bench));
    auto* editor = new EditorPane(m_bench);
    new ProblemsPane(m_bench);
    new OutputPane(m_bench);

    constexpr auto left = Qt::LeftDockWidgetArea;
    QDockWidget* devices = m_bench.addDock(new DevicesPane(m_bench), "Devices", "chip", left);
    devices->installEventFilter(this);
    QDockWidget* code = m_bench.addDock(editor, "Editor", "code", left);
    splitDockWidget(devices, code, Qt::Horizontal);
    splitDockWidget(devices, addGallery(), Qt::Vertical);
    QDockWidget* messages = m_bench.addDock(&m_bench.bottomTabs(), "Messages", "warning", left);
    splitDockWidget(code, messages, Qt::Vertical);
    m_bench.addDock(new FormPane(m_bench), "Parameters", "sliders", Qt::BottomDockWidgetArea);
    code->setTitleBarWidget(editor->header());
    messages->setTitleBarWidget(m_bench.bottomTabs().header());

    m_bench.menu(Menu::Run).addSeparator();
    addCheckAction(m_bench);
    addTimelineTab(m_bench);
    auto* measurer = new Measurer(m_bench);
    new CompareTab(m_bench, *measurer);
    new TuneTab(m_bench, *measurer);

    m_bench.toolBar().addSeparator();
    addWorkItemsAction(m_bench);
    addCostAction(m_bench);
    addCodeAction(m_bench);
    m_bench.menu(Menu::View).addSeparator();
    addExportActions(m_bench);

    addWindowCommands(m_bench);
}

QDockWidget* MainWindow::addGallery() {
    auto* tabs = new TabStack("Gallery and lessons");
    auto* lessons = new LessonsPane(m_bench);
    tabs->add(new GalleryPane(m_bench), "Gallery");
    tabs->add(lessons, "Lessons");
    QDockWidget* gallery = m_bench.addDock(tabs, "Gallery", "picture", Qt::LeftDockWidgetArea);
    gallery->setTitleBarWidget(tabs->header());
    connect(lessons, &LessonsPane::attentionWanted, tabs, [=] {
        gallery->show();
        tabs->setCurrent(lessons);
    });
    connect(lessons, &LessonsPane::lessonOpen, this, &MainWindow::makeRoomForLesson);
    return gallery;
}

void MainWindow::makeRoomForLesson(bool wanted) {
    if (wanted == m_devicesBeforeLesson.isValid())
        return;
    const int line = fontMetrics().height();
    const QSize now = dock("Devices")->size();
    const QSize size = wanted ? QSize(std::max(now.width(), 23 * line), 0) : m_devicesBeforeLesson;
    m_devicesBeforeLesson = wanted ? now : QSize();
    resizeDocks({dock("Devices"), dock("Editor")},
                {size.width(), dock("Editor")->width() - (size.width() - now.width()) / 4}, Qt::Horizontal);
    resizeDocks({dock("Devices"), dock("Gallery")},
                {std::max(size.height(), 5 * line),
                 dock("Gallery")->height() + now.height() - std::max(size.height(), 5 * line)},
                Qt::Vertical);
    layout()->activate();
}

QDockWidget* MainWindow::dock(const QString& title) const {
    return findChild<QDockWidget*>(title);
}

void MainWindow::resetLayout() {
    restoreState(m_firstLayout);
    m_devicesBeforeLesson = {};
    const int line = fontMetrics().height();
    const int sidebar = 15 * line;
    resizeDocks({dock("Devices"), dock("Editor")}, {sidebar, (width() - sidebar) / 2}, Qt::Horizontal);
    resizeDocks({dock("Devices"), dock("Gallery"), dock("Editor"), dock("Messages"), dock("Parameters")},
                {13 * line, height() - 19 * line, height() * 7 / 10, height() / 6, height() / 4},
                Qt::Vertical);
}

void MainWindow::showTitle() {
    const Document& document = m_bench.document();
    setWindowTitle(document.title() + "[*] – Kernelscope");
    setWindowModified(!document.unsavedTexts().isEmpty());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!m_files.mayClose())
        return event->ignore();
    m_bench.runs().stop();
    makeRoomForLesson(false);
    settingsWriter().store("window/geometry", saveGeometry());
    settingsWriter().store("window/layout", saveState());
}

void MainWindow::resizeEvent(QResizeEvent* event) {
    m_settledSize = size();
    QDockWidget* devices = dock("Devices");
    if (!event->oldSize().isValid()) {
        m_devicesHeight = devices->height();
        return;
    }
    // Qt has scaled the list of devices with the window, though its rows are as many as before.
    if (devices->isVisible() && dock("Gallery")->isVisible())
        resizeDocks({devices, dock("Gallery")},
                    {m_devicesHeight, dock("Gallery")->height() + devices->height() - m_devicesHeight},
                    Qt::Vertical);
    // Left alone, the result would take all of a change in size.
    QDockWidget* editor = dock("Editor");
    if (!editor->isVisible())
        return;
    const int change = event->size().width() - event->oldSize().width();
    resizeDocks({devices, editor}, {devices->width(), editor->width() + change / 2}, Qt::Horizontal);
    const int taller = event->size().height() - event->oldSize().height();
    resizeDocks({dock("Parameters")}, {dock("Parameters")->height() + taller / 4}, Qt::Vertical);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Resize && size() == m_settledSize)
        m_devicesHeight = static_cast<QWidget*>(watched)->height();
    return false;
}

bool MainWindow::focusNextPrevChild(bool next) {
    return focusNextControl(*this, next) || QMainWindow::focusNextPrevChild(next);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, since a question about unsaved work would hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, url = event->mimeData()->urls().value(0)] {
        emit m_bench.openJob(url.toLocalFile());
    });
}

} // namespace kernelscope
