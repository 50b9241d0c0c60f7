#pragma once

#include "core/model/source/program_text.h"

namespace kernelscope {

/// A compiler's diagnostics at the user's places, with a hint where the cause is a common one.
QList<Diagnostic> explained(const QList<Diagnostic>& diagnostics, const ProgramText& program);

} // namespace kernelscope
