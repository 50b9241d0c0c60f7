#pragma once

#include "core/engine/protocol/messages.h"

namespace kernelscope {

/// Adds up what each device did in a run, and when. Belongs to the engine's thread.
class Ledger {
public:
    explicit Ledger(const QList<DeviceInfo>& devices);

    void add(int device, const QList<Span>& spans);
    void add(int device, const protocol::Done& done, double items);
    /// Forgets all but the builds.
    void dropPass();

    QList<DeviceShare> shares() const;
    const QList<Span>& timeline() const { return m_timeline; }

private:
    double m_start;
    QList<DeviceShare> m_devices;
    QList<double> m_items;
    QList<double> m_lastLaunchEnd;
    QList<Span> m_timeline;
};

} // namespace kernelscope
