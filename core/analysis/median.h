#pragma once

#include <QList>

namespace kernelscope {

/// Of repeated timings; 0 for none.
double median(QList<double> values);

} // namespace kernelscope
