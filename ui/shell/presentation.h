#pragma once

#include <QByteArray>
#include <QList>

class QAction;
class QDockWidget;

namespace kernelscope {

class PaneHost;

/// The layout for a projector: large code, the result and the sliders, on the whole screen. It is never
/// stored, and leaving it brings the user's own back. UI thread.
class Presentation {
public:
    /// Adds its entry to the View menu.
    Presentation(PaneHost& host, QDockWidget* editor, QDockWidget* parameters);

    bool isOn() const { return !m_ownLayout.isEmpty(); }
    void setOn(bool on);
    /// Shares out the window's present size.
    void arrange();

private:
    PaneHost& m_host;
    QDockWidget *m_editor, *m_parameters;
    QAction* m_action;
    QByteArray m_ownLayout;
    Qt::WindowStates m_ownState;
};

} // namespace kernelscope
