#pragma once

#include "core/model/device_info.h"
#include "core/model/run_event.h"

#include <QSet>

namespace kernelscope {

/// Remembers which CPUs did next to nothing beside a GPU in a short pass, so that they sit out the next ones:
/// waking their threads costs the GPU about a millisecond. Belongs to the engine's thread.
class Reserve {
public:
    /// The places in `devices` of those that get no pieces.
    QSet<int> among(const QList<DeviceInfo>& devices) const;

    /// After a whole pass.
    void learn(const QList<DeviceInfo>& devices, const QList<DeviceShare>& shares, double seconds);

private:
    QList<DeviceAddress> m_devices;
    QSet<int> m_resting;
    int m_passes = 0;
};

} // namespace kernelscope
