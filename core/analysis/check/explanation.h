#pragma once

#include "core/analysis/check/findings.h"

namespace kernelscope {

/// A report of the simulator, with the job's buffer that its address lies in, if any.
struct Fault {
    SimulatorMessage message;
    const BufferPlan* buffer = nullptr;
    /// In bytes from that buffer's start.
    qint64 offset = 0;
};

/// Puts it in plain words, at the user's place. Leaves the kind and the count to the caller.
Finding explainFault(const Fault& fault, const PlannedJob& planned, const ProgramText& program);

} // namespace kernelscope
