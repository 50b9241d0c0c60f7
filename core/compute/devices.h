#pragma once

#include "opencl.h"

#include <QFlags>
#include <QString>

namespace kernelscope {

enum class DeviceType : unsigned {
    Cpu = CL_DEVICE_TYPE_CPU,
    Gpu = CL_DEVICE_TYPE_GPU,
    Accelerator = CL_DEVICE_TYPE_ACCELERATOR,
    Custom = CL_DEVICE_TYPE_CUSTOM,
};
using DeviceTypes = QFlags<DeviceType>;
Q_DECLARE_OPERATORS_FOR_FLAGS(DeviceTypes)

/// Which devices are wanted. An empty member matches all; a text matches part of a name, in any case.
struct DeviceFilter {
    DeviceTypes types = {};
    QString platform = {};
    QString name = {};
};

/// Empty where no driver is installed.
std::vector<cl::Platform> findPlatforms();
/// The matching devices of all platforms, GPUs first.
std::vector<cl::Device> findDevices(const DeviceFilter& filter = {});
/// The first of findDevices(). Throws where there is none.
cl::Device findDevice(const DeviceFilter& filter = {});
/// `parts` sub-devices with equal shares of the compute units.
std::vector<cl::Device> subDevices(cl::Device device, unsigned parts);

} // namespace kernelscope
