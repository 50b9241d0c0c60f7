#include "core/analysis/export/export.h"

#include "app/commands/device_choice.h"
#include "app/commands/job_choice.h"
#include "core/model/wording.h"

namespace kernelscope {

int exportCommand(TaskContext& context, const Options& options, Output& output) {
    output.object["files"] = QJsonArray();
    const qsizetype index = exportKindNames().indexOf(options.exportKind);
    if (index < 0)
        refuse("Say what to export with --to cpp, --to python or --to job.");
    if (options.exportFolder.isEmpty())
        refuse("Name the folder to write with --out.");
    RunRequest request{.job = openJob(options)};
    if (ExportKind(index) != ExportKind::JobFolder || request.job.steps.isEmpty())
        request.devices = chooseDevices(context, options, output, false);
    if (const std::optional<Outcome> failure = completeJob(context, request, options, output))
        return output.conclude(*failure);

    QJsonArray files;
    for (const QString& path : exportJob(context, request, ExportKind(index), options.exportFolder)) {
        files << shownPath(path);
        output.say("Wrote " + shownPath(path));
    }
    output.object["files"] = files;
    return Success;
}

} // namespace kernelscope
