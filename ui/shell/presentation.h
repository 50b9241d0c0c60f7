#pragma once

#include <QByteArray>
#include <QObject>

class QAction;
class QDockWidget;

namespace kernelscope {

class DebugSession;
class PaneHost;

/// The layout for a projector: large code, the result and the sliders, on the whole screen. It is never
/// stored, and leaving it brings the user's own back. UI thread.
class Presentation : public QObject {
public:
    /// Adds its entry to the View menu.
    Presentation(PaneHost& host, const DebugSession& debugger, QDockWidget* editor, QDockWidget* lesson,
                 QDockWidget* parameters);

    bool isOn() const { return !m_ownLayout.isEmpty(); }
    void setOn(bool on);
    /// Shares out the window's present size.
    void arrange();

private:
    /// Makes way for the debugger or a roomy result, and takes that back afterwards.
    void followPanes();

    PaneHost& m_host;
    const DebugSession& m_debugger;
    QDockWidget *m_editor, *m_lesson, *m_parameters;
    QAction* m_action;
    QByteArray m_ownLayout;
    Qt::WindowStates m_ownState;
    bool m_isDebugging = false;
    bool m_isRoomy = false;
    bool m_lessonGaveWay = false;
};

} // namespace kernelscope
