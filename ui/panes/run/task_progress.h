#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QToolButton;

namespace kernelscope {

class TaskRegistry;

/// The part of the status bar that shows the newest running task: its name, its time so far, a progress bar
/// and a Stop button. It is hidden while no task runs. UI thread.
class TaskProgress : public QWidget {
public:
    explicit TaskProgress(TaskRegistry& tasks);

private:
    void refresh();

    TaskRegistry& m_tasks;
    QLabel* m_label;
    QProgressBar* m_bar;
    QToolButton* m_stop;
    QTimer m_tick;
};

} // namespace kernelscope
