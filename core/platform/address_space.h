#pragma once

#include <QtGlobal>

#include <optional>

namespace kernelscope::os {

/// The bytes that `ulimit -v` allows this process and its children. Empty where there is no limit.
std::optional<qint64> addressSpaceLimit();

} // namespace kernelscope::os
