#pragma once

#include <QAction>

namespace kernelscope {

class PaneHost;
class Workbench;

/// Those of the Debug menu that other controls use.
struct DebugActions {
    /// In the order of their buttons.
    QList<QAction*> moves;
    QAction* writer = nullptr;
    QAction* back = nullptr;
    QAction* close = nullptr;
};

DebugActions addDebugActions(Workbench& bench, PaneHost& host);

} // namespace kernelscope
