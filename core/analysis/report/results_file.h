#pragma once

#include "core/analysis/report/device_record.h"

#include <QJsonObject>

// Records as JSON: the results file (docs/comparing.md), and the parts of it that commands print.
namespace kernelscope {

constexpr qint64 resultsFileBytes = 16 << 20;

QJsonObject peaksJson(const Peaks& peaks);
/// `times`: for each phase its samples, in seconds.
QJsonObject timesJson(const JobTiming& timing);
QJsonObject differenceJson(const Difference& difference);

QByteArray resultsText(const DeviceRecords& records);

/// Throws for a damaged or newer file. Each origin starts with the file's name. Colours are not set.
DeviceRecords parseResults(const QByteArray& json, const QString& path);
DeviceRecords loadResults(const QString& path);

} // namespace kernelscope
