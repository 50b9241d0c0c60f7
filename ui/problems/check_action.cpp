#include "ui/problems/check_action.h"

#include "core/analysis/check/check.h"
#include "ui/analysis/analysis_task.h"
#include "ui/shell/workbench.h"

namespace kernelscope {
namespace {

QList<Diagnostic> checkMessages(const CheckReport& report) {
    QList<Diagnostic> messages = diagnosticsOf(report.findings);
    if (report.findings.isEmpty())
        messages.append(
            {.severity = report.isClean() ? Severity::Note : Severity::Warning, .message = report.verdict()});
    else if (!report.obstacle.isEmpty())
        messages.append({.severity = Severity::Note, .message = "There may be more. " + report.obstacle});
    for (const QString& note : report.notes)
        messages.append({.severity = Severity::Note, .message = note});
    return messages;
}

} // namespace

void addCheckAction(Workbench& bench) {
    QAction* action =
        bench.addAction({Menu::Run, "&Check", "check",
                         "Look for bad accesses, races and other faults, on a simulator", Qt::Key_F7, true},
                        [] {});
    action->setCheckable(true);
    const auto task = std::make_shared<AnalysisTask>();
    const auto end = [=, &bench](const QList<Diagnostic>& messages) {
        task->stop();
        action->setChecked(false);
        emit bench.showFindings(messages);
    };
    QObject::connect(action, &QAction::triggered, &bench, [=, &bench](bool wanted) {
        if (!wanted)
            return end(
                {{.severity = Severity::Warning, .message = "Check was stopped before it had a result."}});
        emit bench.showFindings({{.severity = Severity::Note,
                                  .message = "Checking on the simulator…",
                                  .hint = "Press Check again to stop."}});
        task->start([job = JobSnapshot(bench)](
                        TaskContext& context) { return checkJob(context, job.forSimulator(context)); },
                    [action, &bench](const CheckReport& report) {
                        action->setChecked(false);
                        emit bench.showFindings(checkMessages(report));
                    },
                    [action, &bench](const Error& error) {
                        action->setChecked(false);
                        emit bench.showFindings(checkMessages({.obstacle = error.message()}));
                    });
    });
    for (const auto signal : {&Document::opened, &Document::textEdited, &Document::jobAdjusted})
        QObject::connect(&bench.document(), signal, &bench, [end] { end({}); });
}

} // namespace kernelscope
