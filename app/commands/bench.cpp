#include "app/commands/device_choice.h"
#include "app/commands/record_files.h"
#include "core/analysis/report/results_file.h"
#include "core/analysis/report/tables.h"
#include "core/engine/device_listing.h"

namespace kernelscope {

int benchCommand(const Options& options, Output& output) {
    QJsonArray measured;
    output.object["devices"] = measured;
    const QList<DeviceInfo> devices = chooseDevices(allPlatforms(), options, true);
    DeviceRecords records = startRecords(devices, options);
    int status = Success;
    for (qsizetype i = 0; i < devices.size(); ++i) {
        Lab lab;
        const Peaks peaks = measurePeaks(lab, devices[i], [&](const Peaks&, double part) {
            output.progress((double(i) + part) / double(devices.size()));
        });
        records[i].peaks = peaks;
        QJsonObject entry = peaksJson(peaks);
        entry["name"] = devices[i].name;
        output.object["devices"] = measured << entry;
        if (!peaks.errors.isEmpty()) {
            output.object["error"] = devices[i].name + ": " + peaks.errors.first();
            status = std::max<int>(status, peaks.values.isEmpty() ? NoResult : FaultFound);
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
