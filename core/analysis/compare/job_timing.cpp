#include "core/analysis/compare/job_timing.h"

#include "core/model/job_file.h"
#include "core/model/source/program_text.h"

#include <QCryptographicHash>
#include <QRandomGenerator>

#include <latch>

namespace kernelscope {
namespace {

QString fingerprintOf(const RunRequest& request) {
    const QByteArray text = jobText(request.job) + ProgramText(request.job, request.unsaved).text().toUtf8();
    return QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex().left(16);
}

/// Takes one device through a comparison.
class DeviceTimer {
public:
    DeviceTimer(Lab& lab, RunRequest request, JobTiming& timing)
        : m_lab(lab), m_request(std::move(request)), m_timing(timing) {
        m_request.transfers = Transfers::Repeated;
    }

    bool warmUp() {
        const Outcome outcome = m_lab.run(m_request);
        if (!finished(outcome))
            return false;
        if (const QString wrong = failedCheckText(outcome); !wrong.isEmpty())
            m_timing.error = Error(Error::Kind::Kernel, wrong);
        m_timing.operations = outcome.operations;
        m_timing.bytes = outcome.bytes;
        // Copies, so that the timed runs read into memory that is already mapped.
        for (const auto [name, array] : outcome.buffers.asKeyValueRange())
            m_timing.buffers.insert(name, array.copied());
        m_request = unchecked(m_request);
        m_request.read = outcome.buffers.keys();
        return true;
    }

    bool timeRun() {
        const Outcome outcome = m_lab.run(m_request);
        if (!finished(outcome))
            return false;
        const DeviceShare& times = outcome.devices[0];
        m_timing[Phase::Upload].samples << times.uploadSeconds;
        m_timing[Phase::Kernel].samples << times.kernelSeconds;
        m_timing[Phase::Read].samples << times.readSeconds;
        m_timing[Phase::Whole].samples << outcome.seconds;
        m_timing.deviceClock = m_timing.deviceClock && times.deviceClock;
        return true;
    }

    bool timeBuild(bool counts) {
        RunRequest request = preparing(m_request);
        request.transfers = Transfers::AsNeeded;
        // No cache, ours or the driver's, has seen these options.
        request.job.options +=
            QString(" -DKERNELSCOPE_BUILD=%1").arg(QRandomGenerator::system()->generate64());
        const Outcome outcome = m_lab.run(request);
        if (!finished(outcome))
            return false;
        if (counts)
            m_timing[Phase::Build].samples << outcome.devices[0].buildSeconds;
        return true;
    }

private:
    bool finished(const Outcome& outcome) {
        if (outcome.status == Status::Finished)
            return true;
        m_timing.status = outcome.status;
        m_timing.error = outcome.error;
        return false;
    }

    Lab& m_lab;
    RunRequest m_request;
    JobTiming& m_timing;
};

} // namespace

QString phaseKey(Phase phase) {
    return QStringList{"build", "upload", "kernel", "read", "whole"}.at(int(phase));
}

QString phaseLabel(Phase phase) {
    return QStringList{"Build", "Upload", "Kernel", "Read-back", "Launch to result"}.at(int(phase));
}

void compareDevices(Lab& lab, const RunRequest& request, const std::function<void(TimingUpdate)>& report) {
    constexpr int builds = 4;
    const QString fingerprint = fingerprintOf(request);
    QString referenceName;
    QMap<QString, Array> reference;
    for (int device = 0; device < request.devices.size(); ++device) {
        JobTiming timing{.title = request.job.title, .fingerprint = fingerprint};
        const auto tell = [&](double part) {
            report({device, timing, (device + part) / double(request.devices.size())});
        };
        tell(0);
        DeviceTimer timer(lab, aloneOn(request, request.devices[device]), timing);
        bool going = timer.warmUp();
        if (going && referenceName.isEmpty()) {
            referenceName = request.devices[device].name;
            reference = timing.buffers;
        } else if (going) {
            timing.against = referenceName;
            for (const auto [name, array] : std::as_const(timing.buffers).asKeyValueRange()) {
                timing.differences << differenceOf(reference[name], array, [&] { lab.checkpoint(); });
                timing.differences.last().buffer = name;
            }
        }
        while (going && !timedEnough(timing[Phase::Whole])) {
            tell(0.2 + 0.03 * double(timing[Phase::Whole].samples.size()));
            going = timer.timeRun();
        }
        for (int build = 0; going && build < builds && timing[Phase::Build].most() < 5; ++build) {
            tell(0.5 + 0.5 * build / builds);
            // The warm-up may have come from the driver's cache, and left its compiler cold.
            going = timer.timeBuild(build > 0);
        }
        if (going)
            timing.status = Status::Finished;
        tell(1);
    }
}

void raceDevices(Lab& lab, const RunRequest& request, const std::function<void(RaceEvent)>& report) {
    std::latch ready(request.devices.size());
    const auto race = [&](int device) {
        RunRequest own = unchecked(request);
        own.devices = {request.devices[device]};
        // It would ask for a coarse picture first.
        own.job.navigation.reset();
        std::optional<Outcome> prepared;
        try {
            prepared = lab.run(preparing(own), {}, device);
            ready.arrive_and_wait();
            if (prepared->status != Status::Finished)
                return report({device, *prepared});
            own.live = true;
            lab.run(own, [&](const RunEvent& event) { report({device, event}); }, device);
        } catch (const Lab::Stopped&) {
            if (!prepared)
                ready.count_down();
            report({device, Outcome{.status = Status::Cancelled}});
        }
    };
    std::vector<std::jthread> racers;
    racers.reserve(request.devices.size());
    for (int device = 0; device < request.devices.size(); ++device)
        racers.emplace_back(race, device);
}

} // namespace kernelscope
