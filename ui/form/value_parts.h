#pragma once

#include "core/model/job.h"
#include "core/model/type.h"

namespace kernelscope {

/// The number or expression for each of the type's leaves, in their order. 0 where `value` has none.
QList<Value> splitValue(const Type& type, const Value& value);

/// The reverse, with structs by name and vectors and arrays in order.
Value joinValue(const Type& type, QList<Value> parts);

} // namespace kernelscope
