#pragma once

#include "core/compute/runner/buffer_store.h"
#include "core/compute/runner/program_cache.h"
#include "core/model/plan/launch_plan.h"

namespace kernelscope {

/// How a long step stays in touch.
struct StepObserver {
    std::function<bool()> cancelled;
    std::function<void(double fraction)> advanced;
    /// The buffers are in a state worth showing.
    std::function<void()> roundEnded;
};

/// Queues the steps of one prepared job. Belongs to the worker's serving thread.
class StepRunner {
public:
    /// Plans every launch once, so that mistakes come out before the first.
    StepRunner(Job job, Scope scope, DeviceLimits limits, CompiledProgram& program, BufferStore& buffers);
    StepRunner(const StepRunner&) = delete;

    /// May return before the commands in `log` have finished. Gives the last launch, if there was one.
    WaitList run(const protocol::Execute& request, const Runtime& through, CommandLog& log,
                 const StepObserver& observer);

private:
    struct Launch {
        Kernel* kernel = nullptr;
        const KernelSignature* signature = nullptr;
        LaunchPlan plan;
        /// It mentions a loop counter, so it is planned again each time.
        bool varies = false;
    };
    struct Execution;

    void planSteps(const QList<Step>& steps, const QStringList& counters);
    void runStep(const Step& step, double from, double to, Execution& execution);
    void launch(const Step& step, Execution& execution);
    void bind(const Launch& launch);
    static void keepPace(Execution& execution, double fraction);

    const Job m_job;
    const QList<const Step*> m_steps;
    Scope m_scope;
    DeviceLimits m_limits;
    CompiledProgram& m_program;
    BufferStore& m_buffers;
    std::map<const Step*, Launch> m_launches;
    std::map<const Kernel*, const Launch*> m_lastBound;
    std::map<SamplerSpec, cl::Sampler> m_samplers;
};

} // namespace kernelscope
