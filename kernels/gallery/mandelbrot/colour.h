// From a smooth count of steps to a pixel. Try other phases.
#pragma once
#include "lanes.h"

// Rises from 0 to 1 and falls again, once for each whole t.
floats wave(floats t) {
    floats u = 2 * (t - to_floats(to_uints(t)));
    u = u < 1 ? u : 2 - u;
    return u * u * (3 - 2 * u);
}

uints colour(floats steps) {
    floats t = 0.1f * sqrt(steps > 0 ? steps : 0);
    floats red = wave(t + 0.82f);
    floats green = wave(t + 0.91f);
    floats blue = wave(t + 1.02f);
    return to_uints(255 * red) | to_uints(8 + 232 * green) << 8 | to_uints(20 + 225 * blue) << 16 |
           0xff000000;
}

// The exponent's bits, and a parabola for the
// rest: good to 0.005.
floats quick_log2(floats value) {
    uints bits = WIDE(as_uint)(value);
    floats m = WIDE(as_float)((bits & 0x7fffff) | 0x3f800000) - 1;
    return to_floats(bits >> 23) - 127 + m + 0.346f * m * (1 - m);
}
