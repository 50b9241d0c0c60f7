#include "ui/panes/problems/live_check.h"

#include "core/analysis/check/check.h"
#include "ui/workbench/job_snapshot.h"
#include "ui/workbench/workbench.h"

namespace kernelscope {

namespace {

/// A watched run takes about ten times as long.
constexpr double smallJobSeconds = 0.03;
constexpr double liveCheckSeconds = 2;
/// So that dragging a slider does not start one check after another.
constexpr int liveCheckPauseMs = 100;

} // namespace

LiveCheck::LiveCheck(Workbench& bench)
    : QObject(&bench),
      m_bench(bench),
      m_task(bench.tasks(), Task::Kind::Automatic, {}, LongTask::Workers::KeepWarm) {
    m_pause.setSingleShot(true);
    m_pause.setInterval(liveCheckPauseMs);
    connect(&m_pause, &QTimer::timeout, this, &LiveCheck::check);
    connect(&bench.document(), &Document::opened, this, [this] {
        giveWay();
        m_wasSmall = false;
    });
    for (const auto signal : {&Document::textEdited, &Document::jobAdjusted}) {
        connect(&bench.document(), signal, this, [this] {
            giveWay();
            m_isDue = true;
        });
    }
    connect(&bench.runs(), &RunController::ended, this, [this](const Outcome& outcome, bool launched) {
        const bool ran = outcome.status == Status::Finished ||
                         (outcome.error && outcome.error->kind() == Error::Kind::Kernel);
        if (!launched || !ran)
            return;
        // Other programs can hold up any one run. So the run before counts too, and only the kernels' time.
        double seconds = 0;
        for (const DeviceShare& device : outcome.devices)
            seconds = std::max(seconds, device.kernelSeconds);
        const bool wasSmall = std::exchange(m_wasSmall, seconds < smallJobSeconds);
        if ((wasSmall || m_wasSmall) && m_bench.runs().isLive() && std::exchange(m_isDue, false))
            m_pause.start();
    });
}

void LiveCheck::giveWay() {
    m_pause.stop();
    m_task.cancel();
    m_isDue = false;
}

void LiveCheck::check() {
    m_task.start(
        [job = JobSnapshot(m_bench)](TaskContext& context) {
            RunRequest request = job.forDevice(context);
            request.timeoutSeconds = liveCheckSeconds;
            if (request.job.animation)
                request.job.animation->frames = "2";
            return checkJob(context, request);
        },
        [this](CheckReport report) {
            report.findings.removeIf(
                [](const Finding& finding) { return finding.kind == Finding::Kind::Timeout; });
            if (!report.findings.isEmpty())
                emit m_bench.showFindings(diagnosticsOf(report.findings), questionsAbout(report.findings));
        },
        // The run has already said what is wrong.
        [](const Error&) {});
}

} // namespace kernelscope
