#include "core/analysis/check/simulator.h"

#include "core/analysis/check/shrinking.h"
#include "core/engine/device_listing.h"
#include "core/model/wording.h"

#include <QJsonArray>

namespace kernelscope {
namespace {

constexpr double defaultSimulationSeconds = 30;
constexpr int mostSimulatorMessages = 4000;

/// Oclgrind's own limits are lower than a real device's, and would refuse jobs that run elsewhere.
struct RaisedLimit {
    const char* variable;
    const char* property;
    qint64 value;
};
constexpr std::array raisedLimits{
    RaisedLimit{"OCLGRIND_LOCAL_MEM_SIZE", "CL_DEVICE_LOCAL_MEM_SIZE", 2 << 20},
    RaisedLimit{"OCLGRIND_CONSTANT_MEM_SIZE", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 2 << 20},
    RaisedLimit{"OCLGRIND_MAX_WGSIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE", 4096},
    RaisedLimit{"OCLGRIND_MAX_WGSIZE", "CL_DEVICE_MAX_WORK_ITEM_SIZES", 4096},
    RaisedLimit{"OCLGRIND_GLOBAL_MEM_SIZE", "CL_DEVICE_GLOBAL_MEM_SIZE", 1 << 30},
    RaisedLimit{"OCLGRIND_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", 1 << 30},
};

DeviceInfo listedSimulator() {
    const QString driver = simulatorDriver();
    if (driver.isEmpty())
        throw Error(Error::Kind::Device, noSimulatorAdvice());
    const QList<PlatformInfo> platforms = platformsOf(driver);
    if (devicesOf(platforms).isEmpty())
        throw Error(Error::Kind::Device, "Oclgrind does not start. " + platforms.value(0).error);
    DeviceInfo device = devicesOf(platforms).first();
    for (Property& property : device.properties)
        for (const auto& [variable, name, value] : raisedLimits)
            if (property.name == name)
                property.value =
                    property.value.isArray() ? QJsonValue(QJsonArray{value, value, value}) : value;
    return device;
}

QMap<QString, QString> simulatorEnvironment(SimulatorMode mode) {
    const auto flag = [](bool on) { return on ? "1" : "0"; };
    QMap<QString, QString> environment{{"OCLGRIND_DATA_RACES", flag(mode.races)},
                                       {"OCLGRIND_UNINITIALIZED", flag(mode.uninitialised)},
                                       {"OCLGRIND_INST_COUNTS", flag(mode.counts)},
                                       {"OCLGRIND_QUICK", flag(mode.part)},
                                       {"OCLGRIND_INTERACTIVE", flag(false)},
                                       {"OCLGRIND_MAX_ERRORS", QString::number(mostSimulatorMessages)},
                                       // It prints numbers in the user's locale.
                                       {"LC_ALL", "C.UTF-8"}};
    for (const RaisedLimit& limit : raisedLimits)
        environment.insert(limit.variable, QString::number(limit.value));
    return environment;
}

/// An expression for a size up to `most` that divides `global`, and if it can, leaves several groups.
Expression divisorOf(const Expression& global, int most) {
    Expression choice;
    for (const int size : {64, 32, 50, 16, 25, 10, 8, 7, 5, 4, 3, 2})
        if (size <= most)
            choice += QString("(%1) > %2 && (%1) % %2 == 0 ? %2 : ").arg(global, QString::number(size));
    return choice + QString("(%1) <= %2 ? (%1) : 1").arg(global, QString::number(most));
}

} // namespace

DeviceInfo simulatorDevice() {
    static const DeviceInfo device = listedSimulator();
    return device;
}

double Sample::partFactor() const {
    double part = 0;
    for (const PlannedLaunch& launch : planned.launches)
        part += launch.cornerItems;
    return part > 0 ? planned.items() / part : 1;
}

Simulator::Simulator(TaskContext& context, const RunRequest& request)
    : m_request{.job = request.job,
                .devices = {simulatorDevice()},
                .unsaved = request.unsaved,
                .whole = true,
                .timeoutSeconds =
                    request.timeoutSeconds > 0 ? request.timeoutSeconds : defaultSimulationSeconds,
                .environment = simulatorEnvironment({})},
      m_context(context),
      m_limits(limitsOf(m_request.devices[0])) {
    // A job too large to simulate must still be planned, to be made smaller.
    m_limits.bufferBytes = m_limits.globalBytes = qint64(1) << 50;
    m_limits.sharesHostMemory = false;
    m_request.job.checks.clear();
    m_request.job.reductions.clear();
    RunRequest plain = m_request;
    plain.job.options += " -cl-opt-disable";
    m_built = m_context.build(plain);
    if (m_request.job.steps.isEmpty())
        refuse("The job has no steps, so there is nothing to simulate.");
}

Job Simulator::withLocalSizes(Job job) const {
    // Left to itself Oclgrind makes groups of one, in which local memory and barriers cannot go wrong.
    changeSteps(job.steps, [&](Step& step) {
        if (step.kind != Step::Kind::Launch || !step.local.isEmpty() ||
            !kernelOf(step, m_built.kernels).requiredLocal.isEmpty())
            return;
        for (const Expression& global : std::as_const(step.global))
            step.local << (global.size() > 60 ? "1"
                                              : divisorOf(global, step.global.size() == 1   ? 64
                                                                  : step.global.size() == 2 ? 8
                                                                                            : 4));
    });
    return job;
}

Sample Simulator::sampleOf(const Job& job) {
    constexpr double manyLaunches = 64;
    constexpr double manyItems = 65536;
    constexpr int roundsKept = 4;
    constexpr int framesKept = 2;

    Sample sample{planned(withLocalSizes(job))};
    double launches = 0;
    for (const PlannedLaunch& launch : std::as_const(sample.planned.launches)) {
        launches += launch.times;
        const bool chosen =
            job.allSteps()[launch.step]->local.isEmpty() && launch.kernel.requiredLocal.isEmpty();
        if (chosen && (m_built.source.contains("get_local_id") || m_built.source.contains("barrier")))
            sample.notes << QString("The job leaves the local size of '%1' to the driver; here it is %2.")
                                .arg(launch.kernel.name, shapeText(launch.plan.local));
    }
    if (launches <= manyLaunches && sample.planned.items() <= manyItems)
        return sample;

    Job shorter = sample.planned.job;
    changeSteps(shorter.steps, [&](Step& step) {
        if (step.kind == Step::Kind::Repeat)
            step.repeat = QString("min(%1, %2)").arg(step.repeat, QString::number(roundsKept));
    });
    if (planned(shorter).items() < sample.planned.items())
        sample.notes << QString("Only the first %1 rounds of each repeat were simulated.").arg(roundsKept);
    if (sample.planned.frames > framesKept) {
        shorter.animation->frames = QString::number(framesKept);
        sample.notes << QString("Only the first %1 frames were simulated.").arg(framesKept);
    }
    const double before = std::exchange(sample.planned, planned(shorter)).items();
    sample.shortened = sample.planned.items() < before;
    return sample;
}

std::optional<Sample> Simulator::atSmallerSize() {
    const Job smaller =
        shrunk(m_request.job, fewSimulatedItems, [this](const Job& job) { return planned(job); });
    QStringList changes;
    for (const Param& param : smaller.params)
        if (param != *std::as_const(m_request.job).param(param.name))
            changes << param.name + " = " + valueText(param.value);
    if (changes.isEmpty())
        return std::nullopt;
    Sample sample = sampleOf(smaller);
    sample.notes.prepend(
        QString("The job is large, so it was simulated at a smaller size: %1.").arg(changes.join(", ")));
    return sample;
}

RecordedRun Simulator::run(Job job, SimulatorMode mode, double share, const QString& extra) {
    RunRequest request = m_request;
    request.job = std::move(job);
    request.environment = simulatorEnvironment(mode);
    request.timeoutSeconds = std::clamp(m_request.timeoutSeconds - m_spent, m_request.timeoutSeconds / 100,
                                        m_request.timeoutSeconds * share);
    // The optimiser removes faults, and makes code in which Oclgrind invents some.
    if (!mode.optimised)
        request.job.options += " -cl-opt-disable";
    if (!extra.isEmpty()) {
        request.job.sources << "/kernelscope-extra.cl";
        request.unsaved.insert(request.job.sources.last(), extra);
    }
    // A worker of its own, since Oclgrind's limit of messages holds for the life of a process.
    constexpr int lane = 1;
    m_context.closeWorkers(lane);
    RecordedRun recorded = m_context.record(request, lane);
    m_context.closeWorkers(lane);
    m_spent += recorded.outcome.seconds;
    return recorded;
}

bool Simulator::canAffordWhole(const Sample& sample, double partSeconds) const {
    return partSeconds * sample.partFactor() < m_request.timeoutSeconds / 5;
}

} // namespace kernelscope
