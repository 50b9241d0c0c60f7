#pragma once

#include "core/model/files/loaded_array.h"
#include "core/model/fill.h"

namespace kernelscope {

/// Reads .npy, .csv, .bin or a picture as elements of `type`. With a type of kind Unknown, the file's own.
LoadedArray loadArray(const QString& path, const Type& type, const Checkpoint& checkpoint = {});

/// Writes atomically, in the format that the suffix names.
void saveArray(const QString& path, const Array& array);

/// Throws where saveArray() would not know the suffix, so that a run can be refused before it starts.
void requireArraySuffix(const QString& path);

} // namespace kernelscope
