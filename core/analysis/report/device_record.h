#pragma once

#include "core/analysis/compare/job_timing.h"
#include "core/analysis/peaks/peaks.h"

#include <QRgb>

namespace kernelscope {

/// All that is known about one device: what tables, charts, reports and result files are made from. A plain
/// value for any thread.
struct DeviceRecord {
    DeviceInfo device;
    /// Empty for a current measurement on this machine. Otherwise "pinned", or the file that the record came
    /// from.
    QString origin;
    QRgb colour = 0;
    Peaks peaks;
    std::optional<JobTiming> timing;

    /// The origin comes first, since long names are cut short.
    QString label() const { return origin.isEmpty() ? device.name : origin + ": " + device.name; }
};

using DeviceRecords = QList<DeviceRecord>;

} // namespace kernelscope
