#pragma once

#include "core/engine/engine.h"

#include <stop_token>

namespace kernelscope {

/// All that an analysis wants of one run, at its end.
struct RecordedRun {
    Built built;
    QString printed;
    QString driverText;
    Outcome outcome;
};

/// Blocks. Throws once another thread has asked `stop` to end the analysis.
RecordedRun recordRun(Engine& engine, RunRequest request, const std::stop_token& stop);

/// Builds on the request's first device, and launches nothing. Throws where that fails.
Built buildOf(Engine& engine, RunRequest request, const std::stop_token& stop);

} // namespace kernelscope
