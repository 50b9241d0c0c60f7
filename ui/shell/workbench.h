#pragma once

#include "ui/devices/device_selection.h"
#include "ui/document/document.h"
#include "ui/run/run_controller.h"
#include "ui/run/stale_watch.h"
#include "ui/theme/theme.h"
#include "ui/widgets/banner.h"

#include <QAction>

class QDockWidget;
class QMainWindow;
class QMenu;
class QToolBar;

namespace kernelscope {

class TabStack;

enum class Menu { File, Edit, Run, View, Help };

struct ActionSpec {
    Menu menu = Menu::Run;
    QString text;
    QString icon;
    QString tip;
    QKeySequence shortcut;
    /// Also a labelled button in the tool bar.
    bool inToolBar = false;
};

/// What the panes of one window share, and the places where they can appear. They know this and not one
/// another. UI thread.
class Workbench : public QObject {
    Q_OBJECT
public:
    explicit Workbench(QMainWindow& window);

    QMainWindow& window() { return m_window; }
    Theme& theme() { return m_theme; }
    Document& document() { return m_document; }
    DeviceSelection& devices() { return m_devices; }
    RunController& runs() { return m_runs; }
    const StaleWatch& staleness() const { return m_staleness; }

    /// The tabs beside the buffers' own, and those below the editor.
    TabStack& resultTabs() { return *m_resultTabs; }
    TabStack& bottomTabs() { return *m_bottomTabs; }
    /// With an entry in the View menu. Its place is remembered by `title`.
    QDockWidget* addDock(QWidget* pane, const QString& title, const QString& iconName,
                         Qt::DockWidgetArea area);

    /// `act` is given the state of a checkable action.
    template <class Act>
    QAction* addAction(const ActionSpec& spec, Act act) {
        QAction* action = makeAction(spec);
        connect(action, &QAction::triggered, this, std::move(act));
        return action;
    }
    /// By its text, without the ampersand and the ellipsis.
    QAction* action(const QString& name) const;
    QMenu& menu(Menu which) { return *m_menus[int(which)]; }
    QToolBar& toolBar() { return *m_toolBar; }

    /// Runs `act`, and reports an Error that it throws. False after one.
    bool attempt(const std::function<void()>& act);

signals:
    // Any pane may emit these, and the one concerned answers.

    /// Replaces the marks in the editor and the list of problems.
    void showDiagnostics(const QList<kernelscope::Diagnostic>& diagnostics);
    void showLocation(const QString& file, int line, int column);
    void caretMoved(const QString& file, int line);
    /// What is under the pointer, for the status bar.
    void showReadout(const QString& text);
    /// An element of a result is under the pointer. Follows its showReadout(), and has the same text.
    void elementPointed(const QString& buffer, const kernelscope::Shape& shape, qint64 index,
                        const QString& readout);
    /// What Check found in the text as it stands. Shown beside the compiler's messages until the next edit.
    void showFindings(const QList<kernelscope::Diagnostic>& findings);
    /// About the document as a whole, above the editor. An empty text takes the last message away.
    void showMessage(kernelscope::Severity severity, const QString& text,
                     const QList<kernelscope::Banner::Choice>& choices = {});
    /// Asks about unsaved work first.
    void openJob(const QString& pathOrName);
    /// The last chance to save the document without a question.
    void aboutToClose();
    /// What one run of the open job does, as counted on a simulator. It places the job on the roofline.
    void workCounted(double operations, double bytes);

private:
    QAction* makeAction(const ActionSpec& spec);

    QMainWindow& m_window;
    Theme m_theme;
    Document m_document;
    DeviceSelection m_devices;
    RunController m_runs;
    StaleWatch m_staleness;
    QList<QMenu*> m_menus;
    QMenu* m_panes;
    QToolBar* m_toolBar;
    TabStack* m_resultTabs;
    TabStack* m_bottomTabs;
};

} // namespace kernelscope
