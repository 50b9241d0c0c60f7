#pragma once

#include "app/commands/command.h"
#include "core/analysis/check/check.h"

namespace kernelscope {

/// As compilers print errors, and under the keys `findings` and `notes`.
void reportFindings(const CheckReport& report, Output& output);

} // namespace kernelscope
