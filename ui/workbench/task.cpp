#include "ui/workbench/task.h"

namespace kernelscope {

Task::Task(TaskRegistry& registry, Kind kind, QString activity, LongTask::Workers workers)
    : m_registry(&registry), m_kind(kind), m_activity(std::move(activity)), m_task(workers) {}

Task::~Task() {
    if (m_registry)
        m_registry->forget(this);
}

void Task::cancel() {
    m_task.stop();
    m_events.reset();
    m_registry->remove(this);
}

} // namespace kernelscope
