#include "core/compute/runner/step_runner.h"

#include "core/engine/protocol/system.h"

namespace kernelscope {
namespace {

/// On a GPU an event costs more than a small launch, so only this many of a step get one.
constexpr qint64 timedLaunches = 2000;

cl::NDRange rangeOf(const Shape& shape) {
    switch (shape.size()) {
    case 1: return {std::size_t(shape[0])};
    case 2: return {std::size_t(shape[0]), std::size_t(shape[1])};
    case 3: return {std::size_t(shape[0]), std::size_t(shape[1]), std::size_t(shape[2])};
    default: return {};
    }
}

bool mentionsAny(const Step& step, const QStringList& names) {
    QStringList texts = step.global + step.local;
    for (const Value& value : step.args)
        texts << valueText(value);
    return !names.isEmpty() &&
           texts.join(' ').contains(QRegularExpression("\\b(" + names.join('|') + ")\\b"));
}

} // namespace

struct StepRunner::Execution {
    const protocol::Execute& request;
    CommandLog& log;
    const StepObserver& observer;
    const Runtime& through;
    WaitList last;
    qint64 launches = 0;
    std::size_t batchSize = 1;
    std::size_t inBatch = 0;
    double batchStart = os::now();
    double lastReport = batchStart;
};

StepRunner::StepRunner(Job job, Scope scope, DeviceLimits limits, CompiledProgram& program,
                       BufferStore& buffers)
    : m_job(std::move(job)),
      m_steps(m_job.allSteps()),
      m_scope(std::move(scope)),
      m_limits(std::move(limits)),
      m_program(program),
      m_buffers(buffers) {
    planSteps(m_job.steps, {});
}

void StepRunner::planSteps(const QList<Step>& steps, const QStringList& counters) {
    for (const Step& step : steps) {
        if (step.kind == Step::Kind::Repeat) {
            if (!step.counter.isEmpty())
                m_scope.set(step.counter, 0);
            // Inside another counted repeat, its count may be 0 only in the first round.
            if (m_scope.whole(step.repeat, "A repeat's count", 0) > 0 || !counters.isEmpty())
                planSteps(step.steps,
                          step.counter.isEmpty() ? counters : counters + QStringList(step.counter));
        } else if (step.kind == Step::Kind::Launch) {
            const KernelSignature& signature = kernelOf(step, m_program.signatures);
            m_launches[&step] = {&m_program.kernels.at(step.kernel), &signature,
                                 planLaunch(m_job, step, signature, m_scope, m_limits),
                                 mentionsAny(step, counters)};
        }
    }
}

WaitList StepRunner::run(const protocol::Execute& request, const Runtime& through, CommandLog& log,
                         const StepObserver& observer) {
    for (const auto [name, round] : request.counters.asKeyValueRange())
        m_scope.set(name, round);
    Execution execution{request, log, observer, through};
    runStep(*m_steps.at(*request.step), 0, 1, execution);
    if (execution.launches > timedLaunches) {
        execution.last = {through.marker()};
        log.addUntimedLaunches(execution.last[0]);
    }
    return execution.last;
}

void StepRunner::runStep(const Step& step, double from, double to, Execution& execution) {
    if (step.kind == Step::Kind::Swap)
        return m_buffers.swap(step.swap[0], step.swap[1]);
    if (step.kind == Step::Kind::Launch) {
        keepPace(execution, from);
        return launch(step, execution);
    }
    const qint64 rounds = m_scope.whole(step.repeat, "A repeat's count", 0);
    const double each = (to - from) / double(rounds) / double(step.steps.size());
    for (qint64 round = 0; round < rounds && !execution.observer.cancelled(); ++round) {
        if (!step.counter.isEmpty())
            m_scope.set(step.counter, round);
        for (const Step& inner : step.steps) {
            runStep(inner, from, from + each, execution);
            from += each;
        }
        execution.observer.roundEnded();
    }
}

/// Lets the queue run ahead by a batch or two of a few milliseconds: enough to keep the device busy, and
/// little enough that memory stays flat and Stop is prompt.
void StepRunner::keepPace(Execution& execution, double fraction) {
    constexpr double batchSeconds = 0.004;
    constexpr std::size_t largestBatch = 1024;
    if (execution.inBatch++ < execution.batchSize)
        return;
    const bool timed = execution.launches <= timedLaunches;
    if (!timed)
        execution.log.addUntimedLaunches(execution.through.marker());
    execution.through.queue().flush();
    execution.log.awaitAllBut(timed ? execution.batchSize : 1);
    const double now = os::now();
    const bool quick = now - std::exchange(execution.batchStart, now) < batchSeconds;
    execution.batchSize = std::clamp<std::size_t>(
        quick ? execution.batchSize * 2 : execution.batchSize * 3 / 4, 1, largestBatch);
    execution.inBatch = 1;
    if (now > execution.lastReport + 2 * batchSeconds) {
        execution.lastReport = now;
        execution.observer.advanced(fraction);
    }
}

void StepRunner::launch(const Step& step, Execution& execution) {
    Launch& launch = m_launches.at(&step);
    if (launch.varies)
        launch.plan = planLaunch(m_job, step, *launch.signature, m_scope, m_limits);
    bind(launch);
    Shape global = launch.plan.global;
    Shape offset;
    if (execution.request.count > 0) {
        offset.resize(global.size());
        offset.last() = execution.request.first;
        global.last() = execution.request.count;
    }
    const Grid grid{rangeOf(global), rangeOf(launch.plan.local), rangeOf(offset)};
    execution.log.addItems(double(elementCount(global)));
    if (++execution.launches > timedLaunches)
        return launch.kernel->enqueue(execution.through.queue(), grid, {}, nullptr);
    const double queued = os::now();
    execution.last = {cl::Event()};
    launch.kernel->enqueue(execution.through.queue(), grid, {}, execution.last.data());
    execution.log.add(Span::Kind::Launch, step.kernel, queued, execution.last[0]);
}

void StepRunner::bind(const Launch& launch) {
    Kernel& kernel = *launch.kernel;
    const bool valuesAreSet = std::exchange(m_lastBound[&kernel], &launch) == &launch && !launch.varies;
    for (qsizetype i = 0; i < launch.plan.arguments.size(); ++i) {
        const BoundArgument& argument = launch.plan.arguments[i];
        if (!argument.buffer.isEmpty()) {
            kernel.setMemory(i, m_buffers.use(argument.buffer, argument.writes).handle());
        } else if (valuesAreSet) {
            continue;
        } else if (argument.kind == ArgumentKind::Local) {
            kernel.set(i, Local<std::byte>{std::size_t(argument.localBytes)});
        } else if (argument.kind == ArgumentKind::Sampler) {
            const auto& [normalised, address, linear] = argument.sampler;
            cl::Sampler& sampler = m_samplers[argument.sampler];
            if (!sampler())
                sampler =
                    makeSampler(m_program.runtime, {normalised, Addressing(CL_ADDRESS_NONE + int(address)),
                                                    linear ? Filtering::Linear : Filtering::Nearest});
            kernel.set(i, sampler);
        } else {
            kernel.setBytes(i, std::as_bytes(std::span(argument.bytes)));
        }
    }
}

} // namespace kernelscope
