#pragma once

#include <QColor>

#include <array>

namespace kernelscope {

using ColourMap = std::array<QRgb, 256>;

/// For one of colourMapNames(), from the lowest value to the highest.
ColourMap colourMap(const QString& name);

/// No map has these.
constexpr QRgb nanColour = 0xffff00ff;
constexpr QRgb infinityColour = 0xff00ffff;

} // namespace kernelscope
