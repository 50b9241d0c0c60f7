#pragma once

#include "core/analysis/debug/recording.h"

namespace kernelscope {

/// What stands beside a step's line: such as "in[37] = 9  →  tile[5] = 9", or "false".
QString stepText(const Recording& recording, qint64 step);

} // namespace kernelscope
