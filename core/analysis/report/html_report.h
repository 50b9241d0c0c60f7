#pragma once

#include "core/analysis/report/device_record.h"

namespace kernelscope {

/// One page with all that the records hold. It has no script, and refers to no other file.
QByteArray htmlReport(const DeviceRecords& records);

} // namespace kernelscope
