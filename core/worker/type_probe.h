#pragma once

#include "core/compute/runtime.h"
#include "core/model/source/declarations.h"
#include "core/model/type.h"

namespace kernelscope {

/// Drivers name a typedef without resolving it, and a struct without its layout. This asks the compiler, by
/// running a kernel that is appended to `source`. What it cannot work out is of kind Unknown.
QMap<QString, Type> probeTypes(const Runtime& runtime, const QString& source, const QString& options,
                               const Declarations& declarations, const QStringList& names);

} // namespace kernelscope
