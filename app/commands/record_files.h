#pragma once

#include "app/commands/command.h"
#include "core/analysis/compare/ladder.h"
#include "core/analysis/report/device_record.h"
#include "core/analysis/report/table.h"

// What compare and bench do with --beside, --results, --report and --csv.
namespace kernelscope {

/// A record for each of `devices`, then those of --beside.
DeviceRecords startRecords(const QList<DeviceInfo>& devices, const Options& options);

/// `table` is for --csv.
void saveRecords(const DeviceRecords& records, const Table& table, const Options& options,
                 const Output& output, const Ladder& ladder = {});

} // namespace kernelscope
