#include "ui/shell/presentation.h"

#include "ui/panes/pane_host.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QStatusBar>
#include <QToolBar>

namespace kernelscope {

Presentation::Presentation(PaneHost& host, QDockWidget* editor, QDockWidget* parameters)
    : m_host(host),
      m_editor(editor),
      m_parameters(parameters),
      m_action(host.addAction({Menu::View, "Present&ation", "picture",
                               "Show only large code, the result and the sliders, or go back",
                               QKeySequence("Ctrl+P")},
                              [this](bool on) { setOn(on); })) {
    m_action->setCheckable(true);
}

void Presentation::setOn(bool on) {
    if (on == isOn())
        return;
    QMainWindow& window = m_host.window();
    m_action->setChecked(on);
    window.statusBar()->setVisible(!on);
    if (!on) {
        const QByteArray layout = std::exchange(m_ownLayout, {});
        m_host.theme().setPresenting(false);
        window.setWindowState(m_ownState);
        window.restoreState(layout);
        return;
    }
    m_ownLayout = window.saveState();
    m_ownState = window.windowState();
    for (QDockWidget* dock : window.findChildren<QDockWidget*>())
        dock->setVisible(dock == m_editor || dock == m_parameters);
    m_host.toolBar().hide();
    window.addDockWidget(Qt::LeftDockWidgetArea, m_editor);
    window.addDockWidget(Qt::BottomDockWidgetArea, m_parameters);
    m_host.theme().setPresenting(true);
    window.setWindowState(m_ownState | Qt::WindowFullScreen);
    arrange();
}

void Presentation::arrange() {
    QMainWindow& window = m_host.window();
    window.resizeDocks({m_editor}, {window.width() * 59 / 100}, Qt::Horizontal);
    window.resizeDocks({m_parameters}, {window.height() * 27 / 100}, Qt::Vertical);
}

} // namespace kernelscope
