#pragma once

#include "core/worker/command_log.h"
#include "core/worker/device_buffer.h"
#include "core/worker/staging.h"

#include <map>

namespace kernelscope {

/// A job's buffers by name. They stay from run to run, and are filled again only when they have changed.
/// Belongs to the worker's serving thread.
class BufferStore {
public:
    BufferStore(Runtime runtime, DeviceLimits limits, quirks::Treatment treatment)
        : m_runtime(std::move(runtime)), m_limits(std::move(limits)), m_treatment(treatment) {}

    /// With `keep`, a buffer whose plan is the same holds on to what kernels left in it.
    protocol::Prepared prepare(const QList<BufferPlan>& plans, bool keep, Staging& staging);

    /// `writes` notes that it no longer holds its first contents.
    const DeviceBuffer& use(const QString& name, bool writes);
    void swap(const QString& first, const QString& second);
    void inspectGuards() const;
    FillCache& fills() { return m_fills; }

private:
    struct Entry {
        std::unique_ptr<DeviceBuffer> memory;
        std::optional<QString> fingerprint;
        bool changed = false;
    };

    void initialise(Entry& entry, const BufferPlan& plan, CommandLog& log, Staging& staging);

    Runtime m_runtime;
    DeviceLimits m_limits;
    quirks::Treatment m_treatment;
    std::map<QString, Entry> m_entries;
    FillCache m_fills;
};

} // namespace kernelscope
