#pragma once

#include <QList>
#include <QObject>

namespace kernelscope {

class DeviceSelection;
class RunController;
class Task;

/// Knows all that is running in one window: the ordinary run, and every Task that the user can see. Stop
/// and the display of progress go through it. UI thread.
class TaskRegistry : public QObject {
    Q_OBJECT
public:
    TaskRegistry(RunController& runs, const DeviceSelection& devices);

    /// The running tasks, oldest first.
    const QList<Task*>& running() const { return m_running; }
    /// Whether stopAll() has anything to stop.
    bool isBusy() const;
    /// Measurements would disturb each other, so a pane starts none while this is true.
    bool isMeasuring() const;

    /// Stops the run and every task. Each keeps what it has found.
    void stopAll();

signals:
    /// A task has started or ended. The run has its own signal, RunController::stateChanged().
    void changed();

private:
    friend class Task;

    void add(Task* task);
    void remove(Task* task);
    /// Like remove(), but signals later, since the task's pane is being destroyed too.
    void forget(Task* task);

    RunController& m_runs;
    const DeviceSelection& m_devices;
    QList<Task*> m_running;
};

} // namespace kernelscope
