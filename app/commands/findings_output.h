#pragma once

#include "app/commands/command.h"
#include "core/analysis/check/check.h"

namespace kernelscope {

/// Prints the findings as a compiler prints errors, and sets the keys `findings` and `notes`.
void reportFindings(const CheckReport& report, Output& output);

} // namespace kernelscope
