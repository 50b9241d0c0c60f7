#include "ui/workbench/task.h"

#include "ui/workbench/device_selection.h"

namespace kernelscope {

Task::Task(TaskRegistry& registry, Kind kind, QString activity, LongTask::Workers workers)
    : m_registry(&registry), m_kind(kind), m_activity(std::move(activity)), m_task(workers) {}

Task::~Task() {
    if (m_registry)
        m_registry->forget(this);
}

void Task::whenDevicesAreKnown(const std::function<void()>& begin, const std::function<void()>& onStopped) {
    const DeviceSelection& devices = m_registry->m_devices;
    if (m_onWaitStopped || !devices.isKnown())
        cancel();
    if (devices.isKnown())
        return begin();
    m_onWaitStopped = onStopped;
    m_waiting = connect(&devices, &DeviceSelection::changed, this, [this, &devices, begin] {
        if (!devices.isKnown())
            return;
        cancel();
        begin();
    });
    m_sinceStart.start();
    m_registry->add(this);
}

void Task::stop() {
    m_task.stop();
    if (const std::function<void()> onStopped = m_onWaitStopped) {
        cancel();
        onStopped();
    }
}

void Task::cancel() {
    disconnect(m_waiting);
    m_onWaitStopped = nullptr;
    m_task.stop();
    m_events.reset();
    m_registry->remove(this);
}

} // namespace kernelscope
