#pragma once

#include "core/model/plan/launch_plan.h"

#include <map>

namespace kernelscope {

/// A part of a walk's progress from 0 to 1.
struct Interval {
    double from = 0;
    double to = 1;

    double at(double fraction) const { return from + (to - from) * fraction; }
    Interval part(qint64 index, qint64 count) const {
        return {at(double(index) / double(count)), at(double(index + 1) / double(count))};
    }
};

/// A round of a repeat that has just ended.
struct Round {
    qint64 roundsLeft = 0;
    /// Nothing in it used the repeat's counter, so the remaining rounds take the same course.
    bool isTypical = false;
};

/// Gives the steps of a walk their effect: on a device, in a count, or in an exported program.
class StepVisitor {
public:
    virtual ~StepVisitor() = default;

    /// Asked before every step. True means that the visitor has dealt with all of it, and the walk goes past.
    virtual bool takeOver(const Step& /*step*/) { return false; }
    /// Called for a launch. StepWalk::plan() gives its sizes and arguments.
    virtual void launch(const Step& step) = 0;
    virtual void swap(const Step& /*step*/) {}
    virtual void beginRound(const Step& /*repeat*/, qint64 /*round*/) {}
    /// Called after each round. Return false to end the repeat early.
    virtual bool endRound(const Step& /*repeat*/, const Round& /*round*/) { return true; }
};

/// A launch step's numbers and bytes for the present values of the counters.
struct CurrentLaunch {
    const KernelSignature* kernel = nullptr;
    LaunchPlan plan;
    /// Differs from that of every other plan of this walk.
    qint64 serial = 0;
};

/// The one walk over a job's steps: it decides which step comes next, and with which values.
///
/// Nothing is worked out ahead. Each count and each plan is computed when the walk gets there, so it can
/// depend on anything that the scope has learnt by then. A plan is reused until a name that it used changes.
/// Belongs to one thread.
class StepWalk {
public:
    StepWalk(Job job, QList<KernelSignature> kernels, Scope scope, DeviceLimits limits);
    StepWalk(const StepWalk&) = delete;

    const Job& job() const { return m_job; }
    const QList<KernelSignature>& kernels() const { return m_kernels; }
    const DeviceLimits& limits() const { return m_limits; }
    Scope& scope() { return m_scope; }
    /// Steps have the same numbers in every walk of a job.
    qint64 numberOf(const Step& step) const { return m_steps.indexOf(&step); }
    const Step& stepAt(qint64 number) const { return *m_steps.at(number); }

    /// Visits the job's steps as they run. Returns the varying names, such as counters, that the steps
    /// depended on.
    Dependencies run(StepVisitor& visitor);
    /// Likewise for one step, with all that is inside it.
    void run(const Step& step, StepVisitor& visitor);
    /// Visits each step once, as if every repeat had one round.
    void outline(StepVisitor& visitor);
    /// Plans the launches of each repeat's first round, so that most mistakes come out before anything runs.
    void validate();

    const CurrentLaunch& plan(const Step& launch);
    /// The share of the walk that the step being visited stands for.
    Interval progress() const { return m_progress; }

    /// What another walk of the job needs to run a step as this one would.
    const Variables& counters() const { return m_counters; }
    Dependencies setCounters(const Variables& counters);

private:
    struct Planned : CurrentLaunch {
        Dependencies uses = 0;
        bool isStale = true;
    };

    void visit(const QList<Step>& steps, Interval progress, StepVisitor& visitor);
    void visit(const Step& step, Interval progress, StepVisitor& visitor);
    void repeat(const Step& step, Interval progress, StepVisitor& visitor);
    Dependencies setCounter(const QString& name, double value);

    const Job m_job;
    const QList<const Step*> m_steps;
    const QList<KernelSignature> m_kernels;
    const DeviceLimits m_limits;
    Scope m_scope;
    Variables m_counters;
    std::map<const Step*, Planned> m_plans;
    /// What any plan uses, and what the present round has used so far.
    Dependencies m_usedByPlans = 0;
    Dependencies m_usedInRound = 0;
    qint64 m_serial = 0;
    Interval m_progress;
    bool m_outlining = false;
};

} // namespace kernelscope
