#pragma once

#include "core/analysis/capture/job_files.h"

#include <span>

namespace kernelscope {

/// One number of a step, which may differ from round to round of a loop.
struct StepNumber {
    enum class Place { Global, Local, Offset, Bytes, Argument, FillValue };

    Place place = Place::Global;
    Number value = 0;
    Scalar scalar = Scalar::Long;
    /// Of an Argument, and the Leaf's path in that or a FillValue.
    QString argument, path;
};

/// A launch, copy or fill as the program made it.
struct CapturedStep {
    /// Without its numbers.
    Step step;
    /// The sizes of each kind are in order.
    QList<StepNumber> numbers;
};

/// The steps, with each sequence that comes three times or more as a repeat. A number that changes becomes a
/// formula of the counters, or else is read from a new buffer of `result`.
QList<Step> foldedSteps(std::span<const CapturedStep> steps, JobFiles& result);

} // namespace kernelscope
