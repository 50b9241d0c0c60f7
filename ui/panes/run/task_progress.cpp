#include "ui/panes/run/task_progress.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/elapsed_clock.h"
#include "ui/workbench/task.h"

#include <QProgressBar>

namespace kernelscope {

TaskProgress::TaskProgress(TaskRegistry& tasks)
    : m_tasks(tasks),
      m_label(plainLabel()),
      m_bar(new QProgressBar),
      m_stop(toolButton("stop", "Stop, and keep what was found (Esc)", [&tasks] { tasks.stopAll(); })) {
    m_label->setAccessibleName("Running task");
    m_stop->setStyleSheet("padding: 0; border: none");
    m_bar->setAccessibleName("Progress");
    m_bar->setTextVisible(false);
    m_bar->setMaximumHeight(6);
    QHBoxLayout* layout = row({m_label, m_bar, m_stop}, this);
    layout->setContentsMargins(10, 0, 4, 0);
    layout->setSpacing(10);
    refresh();
    m_tick.setInterval(100);
    connect(&m_tick, &QTimer::timeout, this, &TaskProgress::refresh);
    connect(&tasks, &TaskRegistry::changed, this, [this] {
        m_tasks.running().isEmpty() ? m_tick.stop() : m_tick.start();
        refresh();
    });
}

void TaskProgress::refresh() {
    // Also while hidden: a status bar that changes its height resizes the picture, which starts a run.
    m_stop->setFixedSize(fontMetrics().height(), fontMetrics().height());
    // Code compiles after every pause in typing, and would make the status bar flicker.
    constexpr double shownAfterSeconds = 0.3;
    QList<Task*> shown = m_tasks.running();
    shown.removeIf([](const Task* task) { return task->elapsedSeconds() < shownAfterSeconds; });
    if (shown.isEmpty())
        return hide();

    const Task& task = *shown.last();
    QString text = task.activity();
    if (task.elapsedSeconds() >= 1)
        text += ' ' + elapsedText(int(task.elapsedSeconds()));
    if (shown.size() > 1)
        text += QString(" (and %1 more)").arg(shown.size() - 1);
    m_label->setText(text);
    // A bar with no range shows only that something is going on.
    const std::optional<double> fraction = task.progress();
    m_bar->setMaximum(fraction ? 100 : 0);
    m_bar->setValue(int(100 * fraction.value_or(0)));
    show();
}

} // namespace kernelscope
