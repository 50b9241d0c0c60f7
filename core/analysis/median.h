#pragma once

#include <QList>

namespace kernelscope {

/// Returns 0 for an empty list.
double median(QList<double> values);

} // namespace kernelscope
