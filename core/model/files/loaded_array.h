#pragma once

#include "core/model/array.h"

#include <cmath>

namespace kernelscope {

/// What a data file held.
struct LoadedArray {
    Array array;
    /// Says what was passed over or changed in reading it. Empty where the array is simply the file.
    QString note;
};

/// Whether `value` is finite, and becomes an infinity in `scalar`.
inline bool overflows(Scalar scalar, Number value) {
    return isFloating(scalar) && std::abs(value) > 65504 && std::isfinite(value) &&
           std::isinf(nearestIn(scalar, value));
}

} // namespace kernelscope
