#include "app/commands/device_choice.h"
#include "app/commands/findings_output.h"
#include "app/commands/job_choice.h"
#include "core/analysis/cost/gpu_picture.h"

namespace kernelscope {
namespace {

void reportCost(Cost cost, const GpuPicture& picture, Output& output) {
    cost.total.insert(picture.total);
    cost.notes += picture.notes;
    QJsonArray lines;
    for (const LinePicture& line : picture.lines)
        lines << QJsonObject{{"file", shownPath(line.file)},
                             {"line", line.line},
                             {"executed", line.executed},
                             {"global_sectors", line.globalSectors},
                             {"ideal_sectors", line.idealSectors},
                             {"bank_conflicts", line.bankConflicts},
                             {"lane_use", line.laneUse}};
    QJsonObject object{{"exact", cost.exact},
                       {"sampled", !picture.exact},
                       {"notes", QJsonArray::fromStringList(cost.notes)},
                       {"lines", lines}};
    QList<QStringList> rows;
    for (const CostMeasure& measure : costMeasures() + pictureMeasures()) {
        if (measure.key == pictureMeasures().first().key)
            rows.append({"By a model of a GPU:"});
        object[measure.key] = cost.total[measure.key];
        rows.append({measure.label, cost.text(measure).rightJustified(16)});
    }
    output.object["cost"] = object;
    output.table(rows);
    for (const LinePicture& line : picture.lines)
        if (line.globalSectors > 1.5 * line.idealSectors || line.bankConflicts > 0)
            output.say(QString("%1:%2: %3")
                           .arg(shownPath(line.file), QString::number(line.line), line.accessAdvice()));
    for (const QString& note : cost.notes)
        output.warn("note: " + note);
}

} // namespace

int checkCommand(TaskContext& context, const Options& options, Output& output) {
    output.object = {{"findings", QJsonArray()}, {"checked", "no"}};
    RunRequest request{.job = openJob(options),
                       .devices = chooseDevices(context, options, output, false).first(1),
                       .timeoutSeconds = options.timeout};
    if (const std::optional<Outcome> failure = completeJob(context, request, options, output))
        return output.conclude(*failure);

    const CheckReport report = checkJob(context, request, options.cost ? Counting::Cost : Counting::Nothing);
    output.object["device"] = request.devices[0].name;
    reportFindings(report, output);
    if (report.stopped) {
        output.say(report.verdict());
        return NoResult;
    }
    output.object["checked"] = !report.obstacle.isEmpty() ? "no" : report.isWhole() ? "whole" : "part";
    if (report.faults() == 0 && !report.isWhole())
        throw Error(Error::Kind::Device, report.verdict());
    if (!report.isWhole())
        output.warn("note: There may be more. " + report.shortfall());
    output.say(report.verdict());
    if (!report.isClean()) {
        output.object["error"] = report.verdict();
        return FaultFound;
    }
    if (report.cost)
        reportCost(*report.cost, pictureOf(context, request, *report.cost), output);
    return Success;
}

} // namespace kernelscope
