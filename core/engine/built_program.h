#pragma once

#include "core/engine/device_usage.h"
#include "core/engine/run_request.h"
#include "core/engine/worker_group.h"
#include "core/model/source/program_text.h"

namespace kernelscope {

/// Builds the request's program on the group's devices, and sends a Built for each. Gives the kernels by
/// device. A device that lacks double is dismissed, with a note, where the job needs it and another has it.
QMap<int, QList<KernelSignature>> buildProgram(const RunRequest& request, const ProgramText& program,
                                               const QList<DeviceLimits>& limits, WorkerGroup& workers,
                                               DeviceUsage& usage, const Sender<RunEvent>& events);

} // namespace kernelscope
