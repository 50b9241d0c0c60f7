#include "core/analysis/check/check.h"

#include "core/analysis/check/simulator.h"
#include "core/model/wording.h"

namespace kernelscope {
namespace {

/// The race detector needs about 50 times the memory that it watches.
constexpr double mostWatchedBytes = 8 << 20;

struct Inspection : CheckReport {
    bool timedOut = false;
    bool cutShort = false;
    double seconds = 0;

    bool has(Finding::Kind kind) const { return std::ranges::count(findings, kind, &Finding::kind) > 0; }
};

class Checker {
public:
    Checker(TaskContext& context, const RunRequest& request, QList<Finding>& found)
        : m_simulator(context, request), m_found(found), m_program(request.job, request.unsaved) {}

    CheckReport check() {
        const Sample sample = m_simulator.atTrueSize();
        std::optional<Inspection> part;
        if (sample.planned.bytes() <= mostSimulatedBytes) {
            part = inspectTrueSize(sample);
            if (!part->findings.isEmpty() || (watchesRaces(sample) && !m_partOnly))
                return *part;
        }
        const bool partSuffices = part && part->isClean();
        const std::optional<Sample> smaller = m_simulator.atSmallerSize();
        if (!smaller || !watchesRaces(*smaller))
            return part ? CheckReport(*part) : CheckReport{.obstacle = tooLarge(sample, "to simulate")};

        Inspection rest = inspect(*smaller, false, partSuffices ? 0.15 : 0.3);
        if (rest.timedOut && rest.findings.isEmpty() && !partSuffices)
            rest = inspect(*smaller, true, 0.3);
        // Groups that stay in bounds only at the true size show a kernel with a size built in.
        if (part && !part->timedOut && rest.has(Finding::Kind::OutOfBounds) &&
            inspect(*smaller, true, 0.15).has(Finding::Kind::OutOfBounds))
            return *part;
        if (rest.findings.isEmpty() && !rest.obstacle.isEmpty() && partSuffices)
            return *part;
        if (part && !part->timedOut)
            rest.notes
                << "At the true size, only the first and last work-group of each launch were simulated.";
        return rest;
    }

private:
    static bool watchesRaces(const Sample& sample) { return sample.planned.bytes() <= mostWatchedBytes; }

    static QString tooLarge(const Sample& sample, const QString& purpose) {
        return QString("Its buffers (%1) are too large %2, and no parameter makes them smaller. Check it "
                       "with smaller sizes.")
            .arg(bytesText(sample.planned.bytes()), purpose);
    }

    Inspection inspectTrueSize(const Sample& sample) {
        const auto inspectWhole = [&](double share) {
            Inspection all = inspect(sample, false, share);
            all.whole = !sample.shortened && all.obstacle.isEmpty();
            return all;
        };
        if (sample.partFactor() == 1)
            return inspectWhole(1);
        const bool few = sample.planned.items() <= fewSimulatedItems;
        if (few)
            if (Inspection all = inspectWhole(0.3); !all.timedOut || !all.findings.isEmpty())
                return all;
        Inspection part = inspect(sample, true, 0.4);
        if (!few && !part.timedOut && m_simulator.canAffordWhole(sample, part.seconds))
            if (Inspection all = inspectWhole(0.3);
                !all.timedOut || all.findings.size() > part.findings.size())
                return all;
        m_partOnly = true;
        return part;
    }

    Inspection inspect(const Sample& sample, bool part, double share) {
        const bool races = watchesRaces(sample);
        const bool readsImages = m_simulator.built().source.contains("read_image");
        Inspection result =
            readsImages ? simulateWithoutImages(sample, part, share)
                        : simulate(sample, {.races = races, .uninitialised = true, .part = part}, share);
        // The search for uninitialised values gives up on some built-ins, and its reports can crowd out the
        // rest.
        const bool spoilt =
            !result.obstacle.isEmpty() ||
            (result.cutShort && (result.findings.isEmpty() || result.has(Finding::Kind::Uninitialised)));
        if (readsImages || (spoilt && !result.timedOut)) {
            Inspection rest = simulate(sample, {.races = races, .part = part}, share);
            for (const Finding& finding : std::as_const(result.findings))
                if (finding.kind == Finding::Kind::Uninitialised ||
                    (rest.timedOut && !rest.has(finding.kind)))
                    rest.findings << finding;
            if (rest.obstacle.isEmpty() && !result.obstacle.isEmpty())
                rest.obstacle = result.obstacle +
                                " So uninitialised values were not checked; bounds, races and barriers were.";
            rest.cutShort = rest.cutShort || result.cutShort;
            rest.timedOut = rest.timedOut || result.timedOut;
            result = rest;
        }
        dropConsequences(result.findings);
        result.notes = sample.notes;
        if (part)
            result.notes
                << "The job is large, so only the first and last work-group of each launch were simulated.";
        if (result.cutShort)
            result.notes << "The simulator stopped reporting, so the counts are too low, and there may be "
                            "other faults.";
        if (result.obstacle.isEmpty() && result.cutShort && result.findings.isEmpty())
            result.obstacle = "The simulator reached its limit of reports.";
        if (result.obstacle.isEmpty() && !races)
            result.obstacle = tooLarge(sample, "to watch for races");
        return result;
    }

    /// Oclgrind takes pixels for uninitialised at random, so that search gets a constant in their place.
    Inspection simulateWithoutImages(Sample sample, bool part, double share) {
        sample.planned.job.options +=
            " -Dread_imagef(...)=((float4)0.5f) -Dread_imagei(...)=((int4)1) -Dread_imageui(...)=((uint4)1)";
        Inspection result = simulate(sample, {.uninitialised = true, .part = part}, share);
        result.findings.removeIf(
            [](const Finding& finding) { return finding.kind != Finding::Kind::Uninitialised; });
        return result;
    }

    Inspection simulate(const Sample& sample, SimulatorMode mode, double share) {
        const Landmarks landmarks(sample.planned.job);
        RecordedRun run;
        try {
            run = m_simulator.run(landmarks.job, mode, share, landmarks.source);
        } catch (const TaskStopped& stopped) {
            keep(findingsIn(parseSimulatorLog(stopped.unfinishedRun.driverText), sample.planned, m_program));
            throw;
        }
        const std::optional<Error>& error = run.outcome.error;
        if (error && (error->kind() == Error::Kind::Input || error->kind() == Error::Kind::Build))
            throw Error(*error);
        const SimulatorLog log = parseSimulatorLog(run.driverText);
        Inspection result;
        result.findings = findingsIn(log, sample.planned, m_program);
        keep(result.findings);
        result.timedOut = run.outcome.status == Status::Timeout;
        result.cutShort = log.cutShort;
        result.seconds = run.outcome.seconds;
        const auto odd = std::ranges::find_if(log.messages, [](const SimulatorMessage& message) {
            return message.kind >= SimulatorMessage::Kind::Fatal;
        });
        if (odd != log.messages.end()) {
            const Diagnostic place = m_program.located({.line = odd->accesses[0].line});
            result.obstacle =
                QString("The simulator cannot follow %1 (%2).")
                    .arg(place.line > 0
                             ? QString("line %1 of %2").arg(place.line).arg(place.file.section('/', -1))
                             : "this kernel",
                         odd->headline);
        } else if (result.timedOut) {
            result.obstacle =
                "The simulator, which is about 1,000 times slower than a CPU, did not finish in time. Look "
                "for an endless loop, or check with smaller sizes or fewer iterations.";
        } else if (error) {
            result.obstacle = run.outcome.status == Status::Crashed ? "The simulator crashed on this kernel."
                                                                    : error->message();
        } else if (!Landmarks::areIn(log)) {
            result.obstacle = "The simulator's reports did not arrive. Unset OCLGRIND_LOG.";
        }
        return result;
    }

    void keep(QList<Finding> findings) {
        dropConsequences(findings);
        if (findings.size() > m_found.size())
            m_found = findings;
    }

    /// A read that is out of bounds or too early gives an unset value, which is no fault of its own.
    static void dropConsequences(QList<Finding>& findings) {
        QList<Finding> causes = findings;
        causes.removeIf([](const Finding& finding) { return finding.kind == Finding::Kind::Uninitialised; });
        findings.removeIf([&](const Finding& finding) {
            const auto isHere = [&](const Diagnostic& place) {
                return place.file == finding.at.file && place.line == finding.at.line;
            };
            return finding.kind == Finding::Kind::Uninitialised &&
                   std::ranges::any_of(
                       causes, [&](const Finding& cause) { return isHere(cause.at) || isHere(cause.other); });
        });
        std::ranges::stable_partition(
            findings, [](const Finding& finding) { return finding.kind != Finding::Kind::Uninitialised; });
        for (Finding& finding : findings)
            if (finding.kind == Finding::Kind::Uninitialised && !causes.isEmpty())
                finding.at.hint += " It may also follow from another fault, so mend those first.";
    }

    Simulator m_simulator;
    /// The result if the check is stopped.
    QList<Finding>& m_found;
    ProgramText m_program;
    bool m_partOnly = false;
};

} // namespace

QString CheckReport::verdict() const {
    if (stopped)
        return findings.isEmpty() ? "Check was stopped before it had a result."
                                  : QString("Check found %1 before it was stopped.")
                                        .arg(countText(findings.size(), "fault"));
    if (!findings.isEmpty())
        return QString("Check found %1.").arg(countText(findings.size(), "fault"));
    if (!obstacle.isEmpty())
        return "Could not check. " + obstacle;
    return QString("Check found no bad access, race, divergent barrier or uninitialised value%1.")
        .arg(whole ? "" : " in what was simulated");
}

CheckReport checkJob(TaskContext& context, const RunRequest& request) {
    QList<Finding> found;
    try {
        return Checker(context, request, found).check();
    } catch (const TaskStopped&) {
        return {.findings = found, .stopped = true};
    }
}

} // namespace kernelscope
