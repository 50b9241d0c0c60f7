#include "ui/shell/workbench.h"

#include "ui/shell/settings.h"
#include "ui/theme/icons.h"
#include "ui/widgets/tab_stack.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace kernelscope {

Workbench::Workbench(QMainWindow& window)
    : m_window(window),
      m_runs(m_document, m_devices),
      m_staleness(m_document, m_runs),
      m_toolBar(window.addToolBar("Tool bar")),
      m_resultTabs(new TabStack("Results")),
      m_bottomTabs(new TabStack("Messages")) {
    for (const char* title : {"&File", "&Edit", "&Run", "&View", "&Help"}) {
        m_menus << window.menuBar()->addMenu(title);
        m_menus.last()->setToolTipsVisible(true);
    }
    m_panes = menu(Menu::View).addMenu(icon("layout"), "&Panes");
    m_panes->setToolTipsVisible(true);
    m_toolBar->setObjectName("Tool bar");
    m_toolBar->setMovable(false);
    m_toolBar->toggleViewAction()->setVisible(false);
    // Qt's own mark for the buttons that do not fit is black in either theme.
    m_toolBar->findChild<QToolButton*>()->setIcon(icon("down"));
    m_toolBar->findChild<QToolButton*>()->setAccessibleName("More tools");
    const auto sizeIcons = [this] { m_toolBar->setIconSize(QSize(18, 18) * (1 + m_theme.zoom() / 10.0)); };
    connect(&m_theme, &Theme::changed, this, sizeIcons);
    sizeIcons();
    connect(&settingsWriter(), &SettingsWriter::failed, this,
            [this](const QString& message) { emit showMessage(Severity::Warning, message); });
}

QDockWidget* Workbench::addDock(QWidget* pane, const QString& title, const QString& iconName,
                                Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setWidget(pane);
    m_window.addDockWidget(area, dock);
    dock->toggleViewAction()->setIcon(icon(iconName));
    dock->toggleViewAction()->setToolTip(QString("Show or hide the %1 pane").arg(title));
    m_panes->addAction(dock->toggleViewAction());
    return dock;
}

QAction* Workbench::makeAction(const ActionSpec& spec) {
    QAction* action = menu(spec.menu).addAction(icon(spec.icon), spec.text);
    action->setObjectName(action->iconText().remove("…"));
    action->setShortcut(spec.shortcut);
    const QString keys = spec.shortcut.toString(QKeySequence::NativeText);
    action->setToolTip(keys.isEmpty() ? spec.tip : QString("%1 (%2)").arg(spec.tip, keys));
    if (spec.inToolBar) {
        m_toolBar->addAction(action);
        static_cast<QToolButton*>(m_toolBar->widgetForAction(action))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    return action;
}

QAction* Workbench::action(const QString& name) const {
    return m_window.menuBar()->findChild<QAction*>(name);
}

bool Workbench::attempt(const std::function<void()>& act) {
    try {
        act();
        return true;
    } catch (const Error& error) {
        emit showMessage(Severity::Error, error.message());
        return false;
    }
}

} // namespace kernelscope
