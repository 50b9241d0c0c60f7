#include "app/commands/record_files.h"

#include "core/analysis/charts/palette.h"
#include "core/analysis/report/html_report.h"
#include "core/analysis/report/results_file.h"

namespace kernelscope {

DeviceRecords startRecords(const QList<DeviceInfo>& devices, const Options& options) {
    DeviceRecords records;
    for (const DeviceInfo& device : devices)
        records.append({.device = device});
    for (const QString& file : options.beside)
        records += loadResults(file);
    for (qsizetype i = 0; i < records.size(); ++i)
        records[i].colour = seriesRgb(i);
    return records;
}

void saveRecords(const DeviceRecords& records, const Table& table, const Options& options,
                 const Output& output, const Ladder& ladder) {
    output.save(options.results, resultsText(records));
    output.save(options.report, htmlReport(records, ladder));
    output.save(options.csv, table.csv());
}

} // namespace kernelscope
