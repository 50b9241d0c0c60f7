#pragma once

#include <QString>

namespace kernelscope {

/// A rejoined text does nothing of its own unless this is defined, and so builds with any driver.
inline constexpr const char* rejoiningMacro = "KS_REJOINING";

inline QString withRejoiningOn(const QString& rejoined) {
    return QString("#define %1\n").arg(rejoiningMacro) + rejoined;
}

} // namespace kernelscope
