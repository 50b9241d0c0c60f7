#pragma once

#include <QRgb>

#include <array>

namespace kernelscope {

constexpr qsizetype seriesCount = 8;

/// The colours of devices and series: Okabe and Ito's, which colour-blind people can tell apart, with grey
/// for their black.
inline QRgb seriesRgb(qsizetype index) {
    constexpr std::array<QRgb, seriesCount> series{0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                                   0xd55e00, 0x0072b2, 0xd8cc35, 0x999999};
    return 0xff000000 | series.at(std::size_t(index) % series.size());
}

inline QRgb fadedInto(QRgb colour, QRgb ground) {
    const auto mix = [&](int (*channel)(QRgb)) { return (channel(colour) + 2 * channel(ground)) / 3; };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

} // namespace kernelscope
