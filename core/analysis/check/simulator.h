#pragma once

#include "core/analysis/planning/planned_job.h"
#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// Oclgrind's device. Blocks at the first call, and throws advice where it is not installed.
DeviceInfo simulatorDevice();

/// A job cut to what the simulator can do in seconds, and the sentences that say how.
struct Sample {
    PlannedJob planned;
    QStringList notes;
    /// Some rounds or frames are left out.
    bool shortened = false;

    /// How many times more work-items it has than its first and last groups.
    double partFactor() const;
};

struct SimulatorMode {
    bool races = false;
    bool uninitialised = false;
    bool counts = false;
    bool optimised = false;
    /// Only the first and last work-group of each launch.
    bool part = false;
};

/// One job on Oclgrind, which is about 1,000 times slower than a CPU. Every call blocks, and throws once
/// the task is stopped. Belongs to one thread.
class Simulator {
public:
    /// Builds the request's job, whatever its devices; its timeout is for all runs together.
    Simulator(TaskContext& context, const RunRequest& request);

    /// The job as it is, with the local sizes that the simulator will use.
    PlannedJob full() { return planned(withLocalSizes(m_request.job)); }
    /// At its true sizes, with fewer rounds and frames where there are very many.
    Sample atTrueSize() { return sampleOf(m_request.job); }
    /// With the parameters that set its sizes cut down. None where it has no such parameters.
    std::optional<Sample> atSmallerSize();

    /// May take `share` of the timeout. `extra` is a source that follows the job's own.
    RecordedRun run(Job job, SimulatorMode mode, double share, const QString& extra = {});
    /// Whether a whole run is worth trying, given how long its first and last groups took.
    bool canAffordWhole(const Sample& sample, double partSeconds) const;

    const Built& built() const { return m_built; }

private:
    PlannedJob planned(Job job) { return {std::move(job), m_built.kernels, m_limits, m_files}; }
    Job withLocalSizes(Job job) const;
    Sample sampleOf(const Job& job);

    RunRequest m_request;
    TaskContext& m_context;
    DeviceLimits m_limits;
    Built m_built;
    DataFiles m_files;
    double m_spent = 0;
};

/// Up to this many work-items, a job is tried whole at once.
constexpr double fewSimulatedItems = 2048;
/// Above this, the true size is not simulated at all.
constexpr double mostSimulatedBytes = 256 << 20;

} // namespace kernelscope
