#pragma once

#include "core/analysis/measuring/timing.h"
#include "core/analysis/tasks/task_context.h"
#include "core/analysis/tune/sweep.h"

namespace kernelscope {

enum class VariantStatus { Ok, Invalid, Wrong, Crashed, Timeout };

QString variantStatusName(VariantStatus status);

struct Variant {
    /// Empty for the job as it stands.
    Setting setting;
    VariantStatus status = VariantStatus::Ok;
    /// Why it is not Ok.
    std::optional<Error> error;
    Timings kernelSeconds;
    bool deviceClock = true;
    /// The variant was verified only on inputs of zeros, because the job fails on varied ones.
    bool onlyOnZeros = false;
    /// The arguments for which it was verified only with the value that was assumed.
    QStringList unvaried;
};

/// A sweep's results so far. A plain value for any thread.
struct Tuning {
    Sweep sweep;
    std::optional<Variant> baseline;
    /// In the order of settingsOf().
    QList<Variant> variants;
    /// The sweep was stopped early, so a quicker variant may not have been tried.
    bool stopped = false;

    /// The quickest that is Ok, or null.
    const Variant* best() const;
    /// A sentence that names the best variant and compares it with the unchanged job.
    QString summary(const QString& device) const;
};

/// Runs the job as it stands and then each variant, whole on the request's first device. A variant is
/// verified by the job's checks, or without any, against the first run that finished, also on varied inputs.
/// Reports the results so far after each variant, and when it is stopped. Blocks.
Tuning tune(
    TaskContext& context, const RunRequest& request, const Sweep& sweep,
    const std::function<void(const Tuning&)>& report = [](const Tuning&) {});

} // namespace kernelscope
