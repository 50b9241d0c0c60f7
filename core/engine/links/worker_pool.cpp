#include "core/engine/links/worker_pool.h"

namespace kernelscope {

void WorkerPool::Entry::start() {
    worker.reset();
    worker = std::make_unique<WorkerLink>(
        device.address.workerCommand,
        protocol::Open{device.address.driver, environment, device.address, limitsOf(device)});
}

QList<WorkerLink*> WorkerPool::workersFor(const QList<DeviceInfo>& devices,
                                          const QMap<QString, QString>& environment, bool& fresh) {
    ++m_calls;
    QList<WorkerLink*> workers;
    for (const DeviceInfo& device : devices) {
        auto entry = std::ranges::find_if(m_entries, [&](const Entry& known) {
            return known.device.address == device.address && known.environment == environment &&
                   known.lastCall != m_calls;
        });
        if (entry == m_entries.end())
            entry = m_entries.insert(entry, {device, environment});
        // An idle worker has nothing to say, but this is how its death is noticed.
        if (!entry->worker || entry->worker->receive() || entry->worker->isLost()) {
            m_last.clear();
            entry->start();
        }
        entry->lastCall = m_calls;
        workers << entry->worker.get();
    }
    fresh = std::exchange(m_last, workers) != workers;

    // A few idle workers stay, so that going back to a job or a device is quick.
    constexpr qsizetype idleKept = 3;
    std::ranges::stable_sort(m_entries, std::greater(), &Entry::lastCall);
    m_entries.resize(std::min<std::size_t>(m_entries.size(), workers.size() + idleKept));
    return workers;
}

void WorkerPool::replaceLost(bool restart) {
    for (Entry& entry : m_entries) {
        if (!entry.worker || !entry.worker->isLost())
            continue;
        m_last.clear();
        entry.worker.reset();
        try {
            if (restart)
                entry.start();
        } catch (const Error&) {
            // The next run tries again, and has a stream to report it on.
            return;
        }
    }
}

} // namespace kernelscope
