#pragma once

#include "core/analysis/check/findings.h"

namespace kernelscope {

/// A report in sentences, with advice. The finding's kind is left for the caller to set.
Finding explainReport(const WatchReport& report, const WatchedProgram& program, const Job& job,
                      const ProgramText& text);

} // namespace kernelscope
