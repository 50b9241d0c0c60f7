#pragma once

#include "core/analysis/capture/capture.h"
#include "core/analysis/capture/trace_file.h"

namespace kernelscope {

/// Makes a job in `folder` of the trace's launches, and writes nothing. Sets the launches, the steps and the
/// unfolded job of `capture`, and adds to its notes.
JobFiles jobOfTrace(const TraceFile& trace, const QString& folder, Capture& capture);

} // namespace kernelscope
