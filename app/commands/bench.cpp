#include "app/commands/device_choice.h"
#include "app/commands/output_files.h"
#include "app/commands/record_files.h"
#include "core/analysis/report/results_file.h"
#include "core/analysis/report/tables.h"

namespace kernelscope {

int benchCommand(TaskContext& context, const Options& options, Output& output) {
    QJsonArray measured;
    output.object["devices"] = measured;
    requireSafeOutputs(options);
    const QList<DeviceInfo> devices = chooseDevices(context, options, output, true);
    DeviceRecords records = startRecords(devices, options);
    int status = Success;
    const auto count = double(devices.size());
    for (qsizetype i = 0; i < devices.size() && !context.isStopped(); ++i) {
        const TaskContext::ProgressRange range(context, double(i) / count, double(i + 1) / count);
        const Peaks peaks = measurePeaks(context, devices[i]);
        context.closeWorkers();
        records[i].peaks = peaks;
        QJsonObject entry = peaksJson(peaks);
        entry["name"] = devices[i].name;
        output.object["devices"] = measured << entry;
        if (!peaks.errors.isEmpty()) {
            output.object["error"] = devices[i].name + ": " + peaks.errors.first();
            status = std::max<int>(status, peaks.values.isEmpty() || peaks.linkLost ? NoResult : FaultFound);
        }
    }
    for (const Table& table : {peaksTable(records), workingSetsTable(records)}) {
        output.table(table.texts());
        output.say({});
    }
    output.say(peakRemarks(records).join('\n'));
    saveRecords(records, peaksTable(records), options, output);
    return status;
}

} // namespace kernelscope
