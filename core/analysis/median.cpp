#include "core/analysis/median.h"

namespace kernelscope {

double median(QList<double> values) {
    std::ranges::sort(values);
    return (values.value((values.size() - 1) / 2) + values.value(values.size() / 2)) / 2;
}

} // namespace kernelscope
