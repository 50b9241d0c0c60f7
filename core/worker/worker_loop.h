#pragma once

#include <QString>

namespace kernelscope {

/// All that a worker process does. It ends when its link closes, whatever the device is doing.
[[noreturn]] void runWorker(const QString& folder, bool isolated);

} // namespace kernelscope
