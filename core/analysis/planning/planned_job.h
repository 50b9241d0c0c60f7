#pragma once

#include "core/model/plan/buffer_plan.h"
#include "core/model/plan/launch_plan.h"

namespace kernelscope {

/// A launch step in numbers, as in the first round of its repeats.
struct PlannedLaunch {
    /// Its place in Job::allSteps().
    qsizetype step = 0;
    KernelSignature kernel;
    LaunchPlan plan;
    /// How often one run of all frames launches it.
    double times = 1;

    qint64 items() const { return elementCount(plan.global); }
    /// 1 where the driver chooses.
    qint64 groupSize() const { return plan.local.isEmpty() ? 1 : elementCount(plan.local); }
};

/// What a job would allocate and launch, worked out without a device. Belongs to one thread at a time.
struct PlannedJob {
    /// Throws what a run would refuse. `planner` keeps loaded files from one call to the next.
    PlannedJob(Job planned, const QList<KernelSignature>& kernels, const DeviceLimits& limits,
               BufferPlanner& planner);

    const BufferPlan& buffer(const QString& name) const;
    double bytes() const;
    /// Over all launches, rounds and frames.
    double items() const;

    Job job;
    /// With the first frame's inputs, and every counter at 0.
    Scope scope;
    QList<BufferPlan> buffers;
    QList<PlannedLaunch> launches;
    qint64 frames = 1;
};

/// The device's names, and for an animation the inputs of its first frame.
Variables firstFrameVariables(const Job& job, const DeviceLimits& limits);

/// Calls `change` on every step, however deep.
void changeSteps(QList<Step>& steps, const std::function<void(Step&)>& change);

} // namespace kernelscope
