#pragma once

#include "core/analysis/compare/ladder.h"
#include "core/analysis/report/device_record.h"

namespace kernelscope {

/// One page with all that the records hold. It has no script, and refers to no other file.
QByteArray htmlReport(const DeviceRecords& records, const Ladder& ladder = {});

} // namespace kernelscope
