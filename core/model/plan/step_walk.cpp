#include "core/model/plan/step_walk.h"

#include <QScopedValueRollback>

namespace kernelscope {

StepWalk::StepWalk(Job job, QList<KernelSignature> kernels, Scope scope, DeviceLimits limits)
    : m_job(std::move(job)),
      m_steps(m_job.allSteps()),
      m_kernels(std::move(kernels)),
      m_limits(std::move(limits)),
      m_scope(std::move(scope)) {}

Dependencies StepWalk::run(StepVisitor& visitor) {
    m_usedInRound = 0;
    visit(m_job.steps, {}, visitor);
    return m_usedInRound;
}

void StepWalk::run(const Step& step, StepVisitor& visitor) {
    visit(step, {}, visitor);
}

void StepWalk::outline(StepVisitor& visitor) {
    const QScopedValueRollback outlining(m_outlining, true);
    run(visitor);
}

void StepWalk::validate() {
    struct FirstRounds : StepVisitor {
        explicit FirstRounds(StepWalk& planner) : walk(planner) {}
        void launch(const Step& step) override { walk.plan(step); }
        bool endRound(const Step& /*repeat*/, const Round& /*round*/) override { return false; }

        StepWalk& walk;
    } visitor(*this);
    run(visitor);
}

void StepWalk::visit(const QList<Step>& steps, Interval progress, StepVisitor& visitor) {
    for (qsizetype i = 0; i < steps.size(); ++i)
        visit(steps[i], progress.part(i, steps.size()), visitor);
}

void StepWalk::visit(const Step& step, Interval progress, StepVisitor& visitor) {
    m_progress = progress;
    if (visitor.takeOver(step))
        return;
    switch (step.kind) {
    case Step::Kind::Launch: return visitor.launch(step);
    case Step::Kind::Swap: return visitor.swap(step);
    case Step::Kind::Repeat: return repeat(step, progress, visitor);
    }
}

void StepWalk::repeat(const Step& step, Interval progress, StepVisitor& visitor) {
    m_scope.takeDependencies();
    const qint64 rounds = m_outlining ? 1 : m_scope.whole(step.repeat, "A repeat's count", 0);
    m_usedInRound |= m_scope.takeDependencies();
    const double outerValue = m_counters.value(step.counter);
    for (qint64 round = 0; round < rounds; ++round) {
        const Dependencies counter = setCounter(step.counter, double(round));
        const Dependencies usedOutside = std::exchange(m_usedInRound, 0);
        visitor.beginRound(step, round);
        visit(step.steps, progress.part(round, rounds), visitor);
        const bool isTypical = (m_usedInRound & counter) == 0;
        m_usedInRound |= usedOutside;
        if (!visitor.endRound(step, {rounds - round - 1, isTypical}))
            break;
    }
    setCounter(step.counter, outerValue);
}

const CurrentLaunch& StepWalk::plan(const Step& launch) {
    Planned& planned = m_plans[&launch];
    if (planned.isStale) {
        if (!planned.kernel)
            planned.kernel = &kernelOf(launch, m_kernels);
        m_scope.takeDependencies();
        planned.plan = planLaunch(m_job, launch, *planned.kernel, m_scope, m_limits);
        planned.uses = m_scope.takeDependencies();
        planned.serial = ++m_serial;
        planned.isStale = false;
        m_usedByPlans |= planned.uses;
    }
    m_usedInRound |= planned.uses;
    return planned;
}

Dependencies StepWalk::setCounters(const Variables& counters) {
    Dependencies all = 0;
    for (const auto [name, value] : counters.asKeyValueRange())
        all |= setCounter(name, value);
    return all;
}

Dependencies StepWalk::setCounter(const QString& name, double value) {
    if (name.isEmpty())
        return 0;
    m_counters.insert(name, value);
    const Dependencies counter = m_scope.setVarying(name, value);
    if (m_usedByPlans & counter)
        for (auto& [step, planned] : m_plans)
            planned.isStale = planned.isStale || (planned.uses & counter);
    return counter;
}

} // namespace kernelscope
