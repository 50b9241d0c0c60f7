#include "ui/shell/main_window.h"

#include "ui/panes/capture/capture_action.h"
#include "ui/panes/code/code_page.h"
#include "ui/panes/compare/compare_tab.h"
#include "ui/panes/cost/cost_page.h"
#include "ui/panes/debug/debugger_pane.h"
#include "ui/panes/devices/devices_pane.h"
#include "ui/panes/editor/editor_pane.h"
#include "ui/panes/export/export_actions.h"
#include "ui/panes/form/form_pane.h"
#include "ui/panes/form/guesses_tab.h"
#include "ui/panes/gallery/gallery_pane.h"
#include "ui/panes/lessons/lessons_pane.h"
#include "ui/panes/output/output_pane.h"
#include "ui/panes/problems/check_action.h"
#include "ui/panes/problems/problems_pane.h"
#include "ui/panes/results/result_pane.h"
#include "ui/panes/run/run_controls.h"
#include "ui/panes/series/series_tab.h"
#include "ui/panes/timeline/timeline_tab.h"
#include "ui/panes/tune/tune_tab.h"
#include "ui/panes/work_items/work_items_page.h"
#include "ui/shell/stored_layout.h"
#include "ui/shell/window_commands.h"
#include "ui/widgets/focus_order.h"
#include "ui/widgets/tab_stack.h"
#include "ui/widgets/theme/icons.h"
#include "ui/workbench/settings.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDockWidget>
#include <QLayout>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace kernelscope {
namespace {

constexpr QSize leastFirstSize(1280, 720);

void setFirstSize(QWidget& window) {
    constexpr int titleBarHeight = 40;
    const QSize room = window.screen()->availableSize();
    window.resize((room * 0.85).expandedTo(leastFirstSize).boundedTo({1800, 1050}));
    // On a small screen the status bar would lie past the edge. The offscreen platform has no real edge.
    const bool fits = window.width() <= room.width() && window.height() + titleBarHeight <= room.height();
    if (!fits && QGuiApplication::platformName() != "offscreen")
        window.setWindowState(Qt::WindowMaximized);
}

} // namespace

MainWindow::MainWindow(const QString& job)
    : m_host(*this),
      m_files(m_bench, m_host),
      m_panesMenu(m_host.menu(Menu::View).addMenu(icon("layout"), "&Panes")) {
    m_panesMenu->setToolTipsVisible(true);
    setWindowIcon(QIcon(":/kernelscope.svg"));
    setAcceptDrops(true);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    // Under a style sheet, a widget is styled anew each time that it or an ancestor gets a parent.
    const QString styleSheet = qApp->styleSheet();
    qApp->setStyleSheet({});
    addPanes();
    qApp->setStyleSheet(styleSheet);
    m_host.addAction({Menu::View, "&Reset layout", "layout", "Put every pane back where it started"},
                     [this] { resetLayout(); });
    for (const auto signal : {&Document::filesChanged, &Document::textEdited, &Document::jobChanged})
        connect(&m_bench.document(), signal, this, &MainWindow::showTitle);
    connect(&m_bench.document(), &Document::opened, this, [this] {
        // Whoever is going through the gallery keeps their place in it.
        if (m_bench.document().isInferred() || !dock(Dock::Gallery)->isAncestorOf(focusWidget()))
            dock(Dock::Editor)->widget()->setFocus();
    });

    m_firstLayout = saveState();
    restoreFromSettings();
    m_files.start(job);
}

MainWindow::~MainWindow() {
    // The panes refer to the Workbench and the PaneHost, which as members would be gone before them.
    m_host.resultTabs().blockSignals(true);
    delete centralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::addPanes() {
    addRunControls(m_bench, m_host);
    addRunStatus(m_bench, m_host);
    setCentralWidget(new ResultPane(m_bench, m_host));
    auto* editor = new EditorPane(m_bench, m_host);
    new ProblemsPane(m_bench, m_host);
    new OutputPane(m_bench, m_host);
    addSeriesTab(m_bench, m_host);

    QDockWidget* devices = addDock(Dock::Devices, new DevicesPane(m_bench, m_host));
    devices->installEventFilter(this);
    QDockWidget* code = addDock(Dock::Editor, editor);
    splitDockWidget(devices, code, Qt::Horizontal);
    splitDockWidget(devices, addGallery(), Qt::Vertical);
    QDockWidget* messages = addDock(Dock::Messages, &m_host.bottomTabs());
    splitDockWidget(code, messages, Qt::Vertical);
    m_host.formTabs().add(new FormPane(m_bench, m_host), "Parameters");
    addGuessesTab(m_bench, m_host);
    addDock(Dock::Parameters, &m_host.formTabs(), Qt::BottomDockWidgetArea)
        ->setTitleBarWidget(m_host.formTabs().header());
    code->setTitleBarWidget(editor->header());
    messages->setTitleBarWidget(m_host.bottomTabs().header());

    m_host.menu(Menu::Run).addSeparator();
    addCheckAction(m_bench, m_host);
    addDebugger(m_bench, m_host);
    addTimelineTab(m_bench, m_host);
    new CompareTab(m_bench, m_host);
    new TuneTab(m_bench, m_host);

    m_host.toolBar().addSeparator();
    addWorkItemsAction(m_bench, m_host);
    addCostAction(m_bench, m_host);
    addCodeAction(m_bench, m_host);
    m_host.menu(Menu::View).addSeparator();
    addExportActions(m_bench, m_host);
    addCaptureAction(m_bench, m_host);

    addWindowCommands(m_host);
    m_presentation.emplace(m_host, m_bench.debugger(), code, dock(Dock::Gallery), dock(Dock::Parameters));
}

QDockWidget* MainWindow::addGallery() {
    TabStack* tabs = &m_host.sideTabs();
    auto* lessons = new LessonsPane(m_bench, m_host);
    tabs->add(new GalleryPane(m_bench), "Gallery");
    tabs->add(lessons, "Lessons");
    QDockWidget* gallery = addDock(Dock::Gallery, tabs);
    gallery->setTitleBarWidget(tabs->header());
    connect(lessons, &LessonsPane::attentionWanted, tabs, [=] {
        gallery->show();
        tabs->setCurrent(lessons);
    });
    connect(lessons, &LessonsPane::lessonOpen, this, &MainWindow::makeRoomForLesson);
    return gallery;
}

void MainWindow::makeRoomForLesson(bool wanted) {
    if (wanted == m_devicesBeforeLesson.isValid() || m_presentation->isOn())
        return;
    const int line = fontMetrics().height();
    const QSize now = dock(Dock::Devices)->size();
    const QSize size = wanted ? QSize(std::max(now.width(), 23 * line), 0) : m_devicesBeforeLesson;
    m_devicesBeforeLesson = wanted ? now : QSize();
    resizeDocks({dock(Dock::Devices), dock(Dock::Editor)},
                {size.width(), dock(Dock::Editor)->width() - (size.width() - now.width()) / 4},
                Qt::Horizontal);
    resizeDocks({dock(Dock::Devices), dock(Dock::Gallery)},
                {std::max(size.height(), 5 * line),
                 dock(Dock::Gallery)->height() + now.height() - std::max(size.height(), 5 * line)},
                Qt::Vertical);
    layout()->activate();
}

QDockWidget* MainWindow::addDock(Dock which, QWidget* pane, Qt::DockWidgetArea area) {
    struct Names {
        /// The user's saved layout knows the dock by this, so it must never change.
        const char* stored;
        const char* title;
        const char* icon;
    };
    static const QMap<Dock, Names> allNames{{Dock::Devices, {"Devices", "Devices", "chip"}},
                                            {Dock::Editor, {"Editor", "Editor", "code"}},
                                            {Dock::Gallery, {"Gallery", "Gallery", "picture"}},
                                            {Dock::Messages, {"Messages", "Messages", "warning"}},
                                            {Dock::Parameters, {"Parameters", "Parameters", "sliders"}}};
    const Names names = allNames[which];
    auto* added = new QDockWidget(names.title);
    added->setObjectName(names.stored);
    added->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    added->setWidget(pane);
    addDockWidget(area, added);
    added->toggleViewAction()->setIcon(icon(names.icon));
    added->toggleViewAction()->setToolTip(QString("Show or hide the %1 pane").arg(names.title));
    m_panesMenu->addAction(added->toggleViewAction());
    m_docks.insert(which, added);
    return added;
}

void MainWindow::restoreFromSettings() {
    const QByteArray geometry = QSettings().value("window/geometry").toByteArray();
    const bool keepsSize = isSoundGeometry(geometry) && restoreGeometry(geometry) &&
                           size().boundedTo(screen()->virtualSize().expandedTo(leastFirstSize)) == size();
    if (!keepsSize)
        setFirstSize(*this);

    QStringList names{m_host.toolBar().objectName()};
    for (const QDockWidget* each : std::as_const(m_docks))
        names << each->objectName();
    const QByteArray layout = QSettings().value("window/layout").toByteArray();
    // Of a hidden window that is maximised, Qt keeps a copy of a layout that does not fit. It goes back to
    // that copy at each resize, also after it has deleted the separators that the copy points to.
    const Qt::WindowStates state = windowState();
    setWindowState(Qt::WindowNoState);
    const bool keepsLayout = isSoundLayout(layout, names) && restoreState(layout);
    setWindowState(state);
    if (!keepsLayout || !keepsSize)
        shareOutRoom();
    else if (isMaximized())
        m_maximisedLayout = layout;
}

void MainWindow::resetLayout() {
    m_presentation->setOn(false);
    restoreState(m_firstLayout);
    m_devicesBeforeLesson = {};
    shareOutRoom();
}

void MainWindow::shareOutRoom() {
    const int line = fontMetrics().height();
    const int sidebar = 15 * line;
    resizeDocks({dock(Dock::Devices), dock(Dock::Editor)}, {sidebar, (width() - sidebar) / 2},
                Qt::Horizontal);
    resizeDocks({dock(Dock::Devices), dock(Dock::Gallery), dock(Dock::Editor), dock(Dock::Messages),
                 dock(Dock::Parameters)},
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
    m_bench.tasks().stopAll();
    m_presentation->setOn(false);
    makeRoomForLesson(false);
    settingsWriter().store("window/geometry", saveGeometry());
    settingsWriter().store("window/layout", saveState());
}

void MainWindow::resizeEvent(QResizeEvent* event) {
    m_settledSize = size();
    if (m_presentation->isOn())
        return m_presentation->arrange();
    QDockWidget* devices = dock(Dock::Devices);
    if (!event->oldSize().isValid()) {
        m_devicesHeight = devices->height();
        return;
    }
    if (const QByteArray layout = std::exchange(m_maximisedLayout, {});
        isMaximized() && !layout.isEmpty() && !m_devicesBeforeLesson.isValid()) {
        restoreState(layout);
        m_devicesHeight = devices->height();
        return;
    }
    // Qt has scaled the list of devices with the window, though its rows are as many as before.
    if (devices->isVisible() && dock(Dock::Gallery)->isVisible())
        resizeDocks({devices, dock(Dock::Gallery)},
                    {m_devicesHeight, dock(Dock::Gallery)->height() + devices->height() - m_devicesHeight},
                    Qt::Vertical);
    // Left alone, the result would take all of a change in size.
    QDockWidget* editor = dock(Dock::Editor);
    if (!editor->isVisible())
        return;
    const int change = event->size().width() - event->oldSize().width();
    resizeDocks({devices, editor}, {devices->width(), editor->width() + change / 2}, Qt::Horizontal);
    const int taller = event->size().height() - event->oldSize().height();
    resizeDocks({dock(Dock::Parameters)}, {dock(Dock::Parameters)->height() + taller / 4}, Qt::Vertical);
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
