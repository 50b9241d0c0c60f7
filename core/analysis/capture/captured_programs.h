#pragma once

#include "core/analysis/capture/job_files.h"
#include "core/analysis/capture/trace_file.h"

namespace kernelscope {

/// By the id of its program in the trace, and its name there.
using CapturedKernels = QMap<std::pair<quint64, QString>, KernelSignature>;

/// Gives the job the sources and options of the trace's programs, as `device` would read them. Several
/// programs become one, in which a name that an earlier one has taken gets a number.
CapturedKernels addPrograms(const TraceFile& trace, const DeviceInfo& device, JobFiles& result,
                            QStringList& notes);

} // namespace kernelscope
