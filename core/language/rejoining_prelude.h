#pragma once

#include <QString>

namespace kernelscope {

/// What must stand before a rejoined text. Without the macro KS_REJOINING, the text builds with any driver.
inline QString rejoiningPrelude() {
    // An assembly statement is never copied or removed, and its number keeps it from being merged with
    // another.
    return R"(// PoCL sends work-items the wrong way near barriers, unless the places where they meet are pinned.
#ifdef KS_REJOINING
#define KS_REJOIN(number) __asm__ volatile("/* " #number " */")
#else
#define KS_REJOIN(number)
#endif
)";
}

/// A whole program for PoCL, in which each line has the number that it has in `rejoined`.
inline QString withRejoiningOn(const QString& rejoined) {
    return "#define KS_REJOINING\n" + rejoiningPrelude() + "#line 1\n" + rejoined;
}

} // namespace kernelscope
