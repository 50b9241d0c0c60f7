#pragma once

#include "core/model/device_info.h"
#include "core/model/job.h"
#include "core/stream/stream.h"

#include <QColor>
#include <QObject>
#include <QVariantMap>

namespace kernelscope {

/// The machine's devices, how the user has divided and ticked them, and their colours. Remembers the
/// choices. UI thread.
class DeviceSelection : public QObject {
    Q_OBJECT
public:
    DeviceSelection();

    /// Asks the drivers again.
    void refresh();
    bool isListing() const { return m_listing; }
    const QList<PlatformInfo>& platforms() const { return m_platforms; }

    /// The sub-devices of an undivided device, or itself.
    QList<DeviceInfo> partsOf(const DeviceInfo& device) const;
    void setParts(const DeviceInfo& device, int parts);
    bool isTicked(const DeviceInfo& device) const;
    void setTicked(const DeviceInfo& device, bool ticked);

    /// The ticked devices, with GPUs first.
    QList<DeviceInfo> ticked() const;
    /// The devices that `job` runs on. A split job gets all ticked devices. Any other job gets the first,
    /// undivided if all its parts are ticked.
    QList<DeviceInfo> devicesFor(const Job& job) const;
    QColor colour(const DeviceInfo& device) const;

    /// Why ticked() is empty, and what to do about it.
    QString advice() const;

signals:
    void changed();

private:
    QList<DeviceInfo> offered() const;

    Stream<QList<PlatformInfo>> m_updates;
    QList<PlatformInfo> m_platforms;
    bool m_listing = true;
    QVariantMap m_parts, m_ticks;
};

} // namespace kernelscope
