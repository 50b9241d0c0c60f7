#pragma once

#include "core/engine/exchange.h"

namespace kernelscope {

/// What a pass over a job's steps works with.
struct PassSetup {
    const Job& job;
    /// By device.
    const QList<QList<KernelSignature>>& kernels;
    const QList<DeviceLimits>& limits;
    QList<Scope>& scopes;
    /// The buffers to deliver, and what their Frames say besides.
    QStringList read;
    Frame frame;
    bool whole = false;
    /// Devices that get no pieces.
    QSet<int> resting;
    bool live = false;
    /// The part of the run's progress that this pass is.
    double from = 0;
    double to = 1;
};

/// Runs a prepared job's steps once, and streams the results. Split launches are shared among the crew, and
/// all else goes to its first device. Belongs to the engine's thread.
class Pass {
public:
    Pass(PassSetup setup, Crew& crew, Exchange& exchange, Ledger& ledger, Sender<RunEvent> events);

    /// Gives the buffers that were read.
    QMap<QString, Array> run();

    /// From the first launch to the last result, or to now.
    double seconds() const;
    double fraction() const { return m_fraction; }

private:
    struct Interval {
        double from, to;

        Interval part(double index, double of) const {
            return {from + (to - from) * index / of, from + (to - from) * (index + 1) / of};
        }
    };

    void runSteps(const QList<Step>& steps, Interval progress, bool outermost);
    void runRepeat(const Step& step, Interval progress);
    void runOnFirst(const Step& step, Interval progress);
    bool runShared(const Step& step, Interval progress, bool last);
    void runSwap(const Step& step);

    protocol::Execute requestFor(const Step& step) const;
    bool wantsGlimpse() const;
    QMap<QString, Array> startFrame(const Blocks& blocks);
    void report(double fraction);

    PassSetup m_setup;
    Crew& m_crew;
    Exchange& m_exchange;
    Ledger& m_ledger;
    Sender<RunEvent> m_events;
    const QList<const Step*> m_steps;
    Variables m_counters;
    QSet<const Step*> m_unshared;
    /// The final blocks, those of them that are still to be read, and their arrays once announced.
    Blocks m_blocks;
    Blocks m_unread;
    std::optional<QMap<QString, Array>> m_results;
    double m_start = 0;
    double m_end = 0;
    double m_fraction = 0;
    double m_lastReport = 0;
    double m_nextGlimpse = 0;
};

} // namespace kernelscope
