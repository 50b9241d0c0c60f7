#pragma once

#include <QColor>

#include <array>

namespace kernelscope {

using ColourMap = std::array<QRgb, 256>;

/// The colours of one of colourMapNames(), from the lowest value to the highest.
ColourMap colourMap(const QString& name);

/// The colours of NaN and infinity, which no colour map contains.
constexpr QRgb nanColour = 0xffff00ff;
constexpr QRgb infinityColour = 0xff00ffff;

} // namespace kernelscope
