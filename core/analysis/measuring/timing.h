#pragma once

#include "core/engine/run_request.h"
#include "core/model/run_event.h"

// What all measurements share: requests for timing, and the figures of repeated runs.
namespace kernelscope {

/// Repeated timings of one thing, in seconds. All figures are 0 where there are none.
struct Timings {
    QList<double> samples;

    double median() const;
    double least() const;
    double most() const;
};

/// `request` whole on `device`.
RunRequest aloneOn(RunRequest request, const DeviceInfo& device);
/// Without the checks and reductions, which take the host's time.
RunRequest unchecked(RunRequest request);
/// Builds down to machine code and fills the buffers, but launches and reads nothing.
RunRequest preparing(RunRequest request);

/// Whether `timed` runs are enough: at least 3 and a tenth of a second, and at most 9. Slow runs get fewer.
bool timedEnough(const Timings& timed);

/// A sentence about the first failed check, or "".
QString failedCheckText(const Outcome& outcome);

} // namespace kernelscope
