#pragma once

#include "core/engine/links/tenant.h"
#include "core/engine/links/worker_link.h"

namespace kernelscope {

/// Keeps a worker for each device that was used lately. Belongs to the engine's thread.
class WorkerPool {
public:
    /// One live worker for each device of `request`; they stay valid until the next call. `fresh` says
    /// whether these are other processes than last time, whose buffers therefore know nothing of the last
    /// run.
    QList<WorkerLink*> workersFor(const RunRequest& request, const Tenant& tenant, bool& fresh);

    /// Ends the use of the last call's workers. Reaps the lost ones, and with `restart` starts their
    /// successors at once.
    void release(bool restart);

private:
    struct Entry {
        DeviceInfo device;
        QMap<QString, QString> environment;
        Tenant tenant;
        std::unique_ptr<WorkerLink> worker;
        qint64 lastCall = 0;

        void start();
    };

    std::vector<Entry> m_entries;
    QList<WorkerLink*> m_last;
    qint64 m_calls = 0;
};

} // namespace kernelscope
