#pragma once

#include "core/engine/links/worker_link.h"
#include "core/model/device_info.h"

namespace kernelscope {

/// Keeps a worker for each device that was used lately. Belongs to the engine's thread.
class WorkerPool {
public:
    /// One live worker for each of `devices`; they stay valid until the next call. `fresh` says whether
    /// these are other processes than last time, whose buffers therefore know nothing of the last run.
    QList<WorkerLink*> workersFor(const QList<DeviceInfo>& devices, const QMap<QString, QString>& environment,
                                  bool& fresh);

    /// Reaps the lost workers of the last call, and with `restart` starts their successors at once.
    void replaceLost(bool restart);

private:
    struct Entry {
        DeviceInfo device;
        QMap<QString, QString> environment;
        std::unique_ptr<WorkerLink> worker;
        qint64 lastCall = 0;

        void start();
    };

    std::vector<Entry> m_entries;
    QList<WorkerLink*> m_last;
    qint64 m_calls = 0;
};

} // namespace kernelscope
