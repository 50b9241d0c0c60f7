#pragma once

#include "core/model/device_info.h"
#include "core/model/host.h"

namespace kernelscope {

/// The device's machine, as `--host` and JSON name it.
inline QString hostOf(const DeviceInfo& device) {
    return device.address.host.isEmpty() ? localHost : device.address.host;
}

} // namespace kernelscope
