#pragma once

#include "core/analysis/planning/planned_job.h"
#include "ui/analysis/analysis_task.h"

namespace kernelscope {

/// The open job's launches in numbers, worked out only when someone asks. Adds the ids of its work-item to
/// the readout of an element. UI thread.
class LaunchWatch : public QObject {
    Q_OBJECT
public:
    explicit LaunchWatch(Workbench& bench);

    /// Leads to planned(), unless launches() is up to date.
    void refresh();
    const QList<PlannedLaunch>& launches() const { return m_launches; }
    /// Why there are none.
    const QString& obstacle() const { return m_obstacle; }

signals:
    void outdated();
    void planned();

private:
    Workbench& m_bench;
    AnalysisTask m_task;
    QList<PlannedLaunch> m_launches;
    QString m_obstacle;
    std::function<void()> m_waitingReadout;
    bool m_outdated = true;
    bool m_planning = false;
};

} // namespace kernelscope
