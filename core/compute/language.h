#pragma once

#include "opencl.h"

#include <QStringList>

// What follows from the version of OpenCL C that a program is built as. Versions are written "1.2".
namespace kernelscope::detail {

/// The option that chooses `version`: "-cl-std=CL3.0".
QString versionOption(const QString& version);
/// The version that `options` choose, or "" where they leave it to the driver.
QString chosenVersion(const QString& options);
/// `options`, with `version` in place of the one that they choose.
QString withVersion(QString options, const QString& version);

/// Which of 1.2, 2.0 and 3.0 the device says that it supports, oldest first.
QStringList supportedVersions(const cl::Device& device);

/// Whether a launch's last groups may be smaller than the others ("non-uniform work-groups").
bool allowsPartialGroups(const cl::Device& device, const QString& options);

} // namespace kernelscope::detail
