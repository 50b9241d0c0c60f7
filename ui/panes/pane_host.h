#pragma once

#include "ui/widgets/tab_stack.h"
#include "ui/widgets/theme/theme.h"

#include <QAction>
#include <QMap>

#include <functional>

class QMainWindow;
class QMenu;
class QToolBar;

namespace kernelscope {

enum class Menu { File, Edit, Run, Debug, View, Help };

/// The actions that are used outside the code that adds them.
enum class ActionId {
    Check,
    Compare,
    DeviceOverlay,
    FitPicture,
    LookForDevices,
    MeasurePeaks,
    PinTimes,
    Places,
    Race,
    SaveAsJob,
    SaveResult
};

struct ActionSpec {
    Menu menu = Menu::Run;
    QString text;
    QString icon;
    QString tip;
    QKeySequence shortcut;
    /// Whether it also gets a labelled button in the tool bar.
    bool inToolBar = false;
};

/// The places in the window where panes put their tabs and actions. The state that panes share is in the
/// Workbench. UI thread.
class PaneHost : public QObject {
public:
    explicit PaneHost(QMainWindow& window);

    QMainWindow& window() { return m_window; }
    Theme& theme() { return m_theme; }
    QMenu& menu(Menu which) { return *m_menus[int(which)]; }
    QToolBar& toolBar() { return *m_toolBar; }
    /// The tabs in the middle of the window, where the buffers are shown.
    TabStack& resultTabs() { return *m_resultTabs; }
    /// The tabs below the list of devices, and those along the bottom of the window.
    TabStack& sideTabs() { return *m_sideTabs; }
    TabStack& formTabs() { return *m_formTabs; }
    /// The tabs below the editor.
    TabStack& bottomTabs() { return *m_bottomTabs; }

    /// Adds a menu entry that calls `act`. For a checkable action, `act` may take the new state.
    template <class Act>
    QAction* addAction(const ActionSpec& spec, Act act) {
        QAction* action = makeAction(spec);
        connect(action, &QAction::triggered, this, std::move(act));
        return action;
    }
    /// Likewise, and others can then get the action by `id`.
    template <class Act>
    QAction* addAction(ActionId id, const ActionSpec& spec, Act act) {
        return m_actions[id] = addAction(spec, std::move(act));
    }
    /// Null until it has been added.
    QAction* action(ActionId id) const { return m_actions.value(id); }

    /// Adds an action that shows a closable result tab. `makePage` is called whenever that tab is not open.
    QAction* addResultTabAction(const ActionSpec& spec, const std::function<QWidget*()>& makePage);

private:
    QAction* makeAction(const ActionSpec& spec);

    QMainWindow& m_window;
    Theme m_theme;
    QList<QMenu*> m_menus;
    QToolBar* m_toolBar;
    TabStack* m_resultTabs;
    TabStack* m_bottomTabs;
    TabStack* m_sideTabs;
    TabStack* m_formTabs;
    QMap<ActionId, QAction*> m_actions;
};

} // namespace kernelscope
