#pragma once

#include "core/engine/pass.h"
#include "core/engine/reserve.h"
#include "core/engine/worker_pool.h"

namespace kernelscope {

/// What one run leaves for the next.
struct EngineState {
    BlockPool blocks;
    WorkerPool workers;
    /// Empty unless the last run finished, so that an animation can go on from it.
    BufferWhereabouts whereabouts;
    /// How long the last full pass took, or would have; 0 where unknown.
    double passSeconds = 0;
    /// What that pass ran: another program may be far slower.
    QString passSource;
    Reserve reserve;
};

/// One request, from its sources to its Outcome. Belongs to the engine's thread.
class Run {
public:
    Run(RunRequest request, EngineState& state, Interruption& interruption, Sender<RunEvent> events);

    /// Never throws, and leaves the workers at rest or killed.
    Outcome execute();

private:
    void build();
    void runFrames();
    void runCoarsePass();
    void runPass(const Job& job, PassSetup setup, const Variables& inputs, bool keep);
    BufferLayouts prepare(const Job& job, const Variables& inputs, bool keep, bool coarse);
    PassSetup setupFor(const Job& job, QStringList read);
    void describe(const Job& job, Frame& frame);
    void judge();
    void resetScopes(const Job& job, const Variables& inputs);

    RunRequest m_request;
    EngineState& m_state;
    Interruption& m_interruption;
    Sender<RunEvent> m_events;
    Ledger m_ledger;
    std::optional<Crew> m_crew;
    QList<DeviceLimits> m_limits;
    QList<QList<KernelSignature>> m_kernels;
    QList<Scope> m_scopes;
    Outcome m_outcome;
};

} // namespace kernelscope
