#pragma once

#include "core/analysis/check/findings.h"
#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

struct CheckReport {
    QList<Finding> findings;
    /// How a large job was cut down.
    QStringList notes;
    /// Why some or all of the check could not be made. Empty where it was.
    QString obstacle;
    /// Every work-item of every launch was simulated, at the true size.
    bool whole = false;
    /// The check was stopped early. `findings` has what it had found by then.
    bool stopped = false;

    bool isClean() const { return findings.isEmpty() && obstacle.isEmpty() && !stopped; }
    /// One sentence.
    QString verdict() const;
};

/// Looks for bad accesses, races, divergent barriers and uninitialised values on Oclgrind. The request's
/// devices are ignored. Blocks; throws where the job is wrong or does not build, or Oclgrind is missing.
CheckReport checkJob(TaskContext& context, const RunRequest& request);

} // namespace kernelscope
