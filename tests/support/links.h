#pragma once

#include "core/engine/links/worker_link.h"

#include <QCoreApplication>

namespace kernelscope::test {

/// `device` behind a byte link that takes `milliseconds` each way.
inline DeviceInfo overByteLink(DeviceInfo device, int milliseconds) {
    device.address.workerCommand = {workerProgram(), "--stdio"};
    if (milliseconds > 0)
        device.address.workerCommand = QStringList{QCoreApplication::applicationDirPath() + "/slow_link",
                                                   QString::number(milliseconds)} +
                                       device.address.workerCommand;
    return device;
}

} // namespace kernelscope::test
