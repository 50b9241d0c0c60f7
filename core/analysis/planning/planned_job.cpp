#include "core/analysis/planning/planned_job.h"

#include "core/engine/run_scope.h"

namespace kernelscope {
Variables firstFrameVariables(const Job& job, const DeviceLimits& limits) {
    return variablesFor(limits, animationVariables(job, {}));
}

PlannedJob::PlannedJob(Job planned, const QList<KernelSignature>& kernels, const DeviceLimits& limits,
                       BufferPlanner& planner)
    : job(std::move(planned)), scope(job, firstFrameVariables(job, limits)) {
    buffers = planner.plan(job, kernels, scope, limits);
    requireConstraints(job, scope);
    if (job.animation && !job.animation->frames.isEmpty())
        frames = scope.whole(job.animation->frames, "The animation's frames");

    const QList<const Step*> all = job.allSteps();
    const auto planSteps = [&](const auto& self, const QList<Step>& steps, double times,
                               bool counted) -> void {
        for (const Step& step : steps) {
            if (step.kind == Step::Kind::Launch) {
                const KernelSignature& kernel = kernelOf(step, kernels);
                launches.append(
                    {all.indexOf(&step), kernel, planLaunch(job, step, kernel, scope, limits), times});
            } else if (step.kind == Step::Kind::Repeat) {
                if (!step.counter.isEmpty())
                    scope.set(step.counter, 0);
                // Inside a counted repeat, a count of 0 may hold for the first round only.
                if (const qint64 rounds = scope.whole(step.repeat, "A repeat's count", 0);
                    rounds > 0 || counted)
                    self(self, step.steps, times * double(std::max<qint64>(rounds, 1)),
                         counted || !step.counter.isEmpty());
            }
        }
    };
    planSteps(planSteps, job.steps, double(frames), false);
}

const BufferPlan& PlannedJob::buffer(const QString& name) const {
    return *std::ranges::find(buffers, name, &BufferPlan::name);
}

double PlannedJob::bytes() const {
    double total = 0;
    for (const BufferPlan& each : buffers)
        total += double(each.bytes());
    return total;
}

double PlannedJob::items() const {
    double total = 0;
    for (const PlannedLaunch& launch : launches)
        total += double(launch.items()) * launch.times;
    return total;
}

void changeSteps(QList<Step>& steps, const std::function<void(Step&)>& change) {
    for (Step& step : steps) {
        change(step);
        changeSteps(step.steps, change);
    }
}

} // namespace kernelscope
