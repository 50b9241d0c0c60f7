#pragma once

#include "ui/workbench/task.h"

#include <QTimer>

namespace kernelscope {

class Workbench;

/// While Live is on, checks a small job after each change, and shows only the faults that it finds. UI
/// thread.
class LiveCheck : public QObject {
public:
    explicit LiveCheck(Workbench& bench);

    /// For a check that the user has asked for, which says more.
    void giveWay();

private:
    void check();

    Workbench& m_bench;
    Task m_task;
    QTimer m_pause;
    /// The job has changed since it was last checked.
    bool m_isDue = false;
    /// Whether the latest run was quick.
    bool m_wasSmall = false;
};

} // namespace kernelscope
