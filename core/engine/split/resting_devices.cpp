#include "core/engine/split/resting_devices.h"

namespace kernelscope {

QSet<int> RestingDevices::among(const QList<DeviceInfo>& devices) const {
    return std::ranges::equal(devices, m_devices, {}, &DeviceInfo::address) ? m_resting : QSet<int>();
}

void RestingDevices::learn(const QList<DeviceInfo>& devices, const QList<DeviceShare>& shares,
                           double seconds) {
    constexpr double shortPassSeconds = 0.1;
    constexpr double leastShare = 0.04;
    // One unlucky pass must not rule a device out for good.
    constexpr int passesBetweenTries = 32;
    m_passes = among(devices).isEmpty() ? 0 : m_passes + 1;
    m_devices.clear();
    m_resting.clear();
    const bool rests =
        seconds < shortPassSeconds && devices[0].kind == DeviceKind::Gpu && m_passes < passesBetweenTries;
    for (int i = 0; i < devices.size(); ++i) {
        m_devices << devices[i].address;
        if (rests && devices[i].kind == DeviceKind::Cpu && shares[i].share < leastShare)
            m_resting << i;
    }
}

} // namespace kernelscope
