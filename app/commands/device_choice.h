#pragma once

#include "app/commands/command.h"
#include "core/model/device_info.h"

namespace kernelscope {

/// Asks every installed driver, and waits for the answers unless the command is stopped.
QList<PlatformInfo> installedPlatforms(const TaskContext& context);

/// The devices that --device and --subdevices name among `platforms`. Without --device, all real ones if
/// `several`, else the best one. Throws where that leaves none.
QList<DeviceInfo> chooseDevices(const QList<PlatformInfo>& platforms, const Options& options, bool several);

} // namespace kernelscope
