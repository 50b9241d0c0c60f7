#include "app/commands/device_choice.h"
#include "app/commands/job_choice.h"
#include "core/analysis/report/tables.h"
#include "core/model/wording.h"

namespace kernelscope {
namespace {

QJsonObject settingJson(const Sweep& sweep, const Setting& setting) {
    QJsonObject json;
    for (qsizetype i = 0; i < setting.size(); ++i)
        json[sweep[i].name] = valueFromText(setting[i]);
    return json;
}

QJsonObject variantJson(const Sweep& sweep, const Variant& variant) {
    QJsonObject json{
        {"params", settingJson(sweep, variant.setting)},
        {"status", variantStatusName(variant.status)},
        {"seconds", variant.status == VariantStatus::Ok ? variant.kernelSeconds.median() : QJsonValue()}};
    if (variant.error)
        json["error"] = variant.error->message();
    if (!variant.unvaried.isEmpty())
        json["unvaried"] = QJsonArray::fromStringList(variant.unvaried);
    if (variant.onlyOnZeros)
        json["only_on_zeros"] = true;
    return json;
}

void recordTuning(const Tuning& tuning, QJsonObject& object) {
    QJsonArray variants;
    for (const Variant& variant : tuning.variants)
        variants << variantJson(tuning.sweep, variant);
    object["variants"] = variants;
    object["best"] = settingJson(tuning.sweep, tuning.best() ? tuning.best()->setting : Setting());
    if (tuning.baseline)
        object["baseline"] = variantJson(tuning.sweep, *tuning.baseline);
}

} // namespace

int tuneCommand(TaskContext& context, const Options& options, Output& output) {
    Tuning tuning;
    recordTuning(tuning, output.object);
    requireFolderOf(options.csv);
    tuning.sweep = parseSweep(options.sweep.join(' '));
    RunRequest request{.job = openJob(options), .timeoutSeconds = options.timeout};
    request.devices = chooseDevices(context, options, output, false);
    if (request.devices.size() > 1)
        output.warn(QString("note: Tuning uses one device, %1.").arg(request.devices[0].name));
    defineMissingAxes(request.job, tuning.sweep, {});
    if (const std::optional<Outcome> failure = completeJob(context, request, options, output))
        return output.conclude(*failure);
    if (tuning.sweep.isEmpty())
        tuning.sweep = defaultSweep(request.job);
    output.report(overriddenDefines(request, tuning.sweep));

    tuning = tune(context, request, tuning.sweep);
    recordTuning(tuning, output.object);
    const Table table = variantsTable(tuning);
    output.table(table.texts());
    output.say('\n' + tuning.summary(request.devices[0].name));
    output.save(options.csv, table.csv());
    if (tuning.stopped)
        return NoResult;
    if (tuning.best())
        return Success;
    const Variant& first = tuning.variants.first();
    const int status = output.fail(*first.error);
    output.object["error"] = "No variant worked. The first: " + first.error->message();
    return first.status >= VariantStatus::Crashed ? NoResult : status;
}

} // namespace kernelscope
