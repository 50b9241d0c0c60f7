#include "core/worker/step_runner.h"

#include "core/platform/clock.h"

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

} // namespace

/// Queues the commands of one request.
class StepRunner::Execution : public StepVisitor {
public:
    Execution(StepRunner& runner, const protocol::Execute& request, const Runtime& through, CommandLog& log,
              const StepObserver& observer)
        : m_runner(runner), m_request(request), m_through(through), m_log(log), m_observer(observer) {}

    void launch(const Step& step) override {
        keepPace();
        LaunchWatcher* watcher = m_runner.m_watcher.get();
        const CurrentLaunch& launch = m_runner.m_walk.plan(step);
        Shape local = launch.plan.local;
        Kernel* watched = watcher && !watcher->isOver()
                              ? watcher->begin(launch, m_rounds, m_runner.m_buffers, local)
                              : nullptr;
        if (!watched && watcher && watcher->isOver())
            return;
        Kernel& kernel = m_runner.bind(watched ? *watched : m_runner.kernelOf(step), launch);
        Shape global = launch.plan.global;
        Shape offset;
        if (m_request.count > 0) {
            offset.resize(global.size());
            offset.last() = m_request.first;
            global.last() = m_request.count;
        }
        const Grid grid{rangeOf(global), rangeOf(local), rangeOf(offset)};
        m_log.addItems(double(elementCount(global)));
        if (++m_launches > timedLaunches)
            return kernel.enqueue(m_through.queue(), grid, {}, nullptr);
        const double queued = os::now();
        m_last = {cl::Event()};
        kernel.enqueue(m_through.queue(), grid, {}, m_last.data());
        m_log.add(Span::Kind::Launch, step.kernel, queued, m_last[0]);
    }

    void swap(const Step& step) override {
        m_runner.m_buffers.swap(step.swap[0], step.swap[1]);
        if (m_runner.m_watcher)
            m_runner.m_watcher->noteChange(m_runner.m_buffers);
    }

    void beginRound(const Step& /*repeat*/, qint64 round) override { m_rounds << round; }

    bool endRound(const Step& /*repeat*/, const Round& /*round*/) override {
        m_rounds.removeLast();
        m_observer.roundEnded();
        return !m_observer.cancelled() && !(m_runner.m_watcher && m_runner.m_watcher->isOver());
    }

    WaitList finish() {
        if (m_launches > timedLaunches) {
            m_last = {m_through.marker()};
            m_log.addUntimedLaunches(m_last[0]);
        }
        return m_last;
    }

private:
    /// Lets the queue run ahead by a batch or two of a few milliseconds: enough to keep the device busy, and
    /// little enough that memory stays flat and Stop is prompt.
    void keepPace() {
        constexpr double batchSeconds = 0.004;
        constexpr std::size_t largestBatch = 1024;
        if (m_inBatch++ < m_batchSize)
            return;
        const bool timed = m_launches <= timedLaunches;
        if (!timed)
            m_log.addUntimedLaunches(m_through.marker());
        m_through.queue().flush();
        m_log.awaitAllBut(timed ? m_batchSize : 1);
        const double now = os::now();
        const bool quick = now - std::exchange(m_batchStart, now) < batchSeconds;
        m_batchSize = std::clamp<std::size_t>(quick ? m_batchSize * 2 : m_batchSize * 3 / 4, 1, largestBatch);
        m_inBatch = 1;
        if (now > m_lastReport + 2 * batchSeconds) {
            m_lastReport = now;
            m_observer.advanced(m_runner.m_walk.progress().from);
        }
    }

    StepRunner& m_runner;
    const protocol::Execute& m_request;
    const Runtime& m_through;
    CommandLog& m_log;
    const StepObserver& m_observer;
    WaitList m_last;
    QList<qint64> m_rounds;
    qint64 m_launches = 0;
    std::size_t m_batchSize = 1;
    std::size_t m_inBatch = 0;
    double m_batchStart = os::now();
    double m_lastReport = m_batchStart;
};

StepRunner::StepRunner(Job job, Scope scope, DeviceLimits limits, CompiledProgram& program,
                       BufferStore& buffers)
    : m_walk(std::move(job), program.signatures, std::move(scope), std::move(limits)),
      m_program(program),
      m_buffers(buffers) {
    m_walk.validate();
}

WaitList StepRunner::run(const protocol::Execute& request, const Runtime& through, CommandLog& log,
                         const StepObserver& observer) {
    m_walk.setCounters(request.counters);
    Execution execution(*this, request, through, log, observer);
    m_walk.run(m_walk.stepAt(*request.step), execution);
    return execution.finish();
}

Kernel& StepRunner::kernelOf(const Step& step) {
    Kernel*& known = m_kernels[&step];
    if (!known)
        known = &m_program.kernels.at(step.kernel);
    return *known;
}

Kernel& StepRunner::bind(Kernel& kernel, const CurrentLaunch& launch) {
    const bool valuesAreSet = std::exchange(m_bound[&kernel], launch.serial) == launch.serial;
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
    return kernel;
}

} // namespace kernelscope
