#pragma once

#include "app/commands/command.h"
#include "core/analysis/debug/debugger.h"

namespace kernelscope {

/// Prints a work-item's steps before `end`, and sets the keys `kernel`, `launch`, `item`, `steps` and
/// `notes`. Of very many, it gives those around the stop's own.
void reportSteps(const DebugStop& stop, qint64 end, const RunRequest& request, Output& output);

} // namespace kernelscope
