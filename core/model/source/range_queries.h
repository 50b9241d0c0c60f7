#pragma once

#include "core/model/signature.h"

namespace kernelscope {

/// A call of a work-item function that tells of the launch's size or groups, such as get_global_size.
struct RangeQuery {
    QString function;
    /// -1 where the text does not show it.
    int dimension = -1;
};

/// Those that `kernel` may make: all in `source` but those in the other `kernels` that it does not name.
QList<RangeQuery> rangeQueriesOf(const QString& source, const QString& kernel,
                                 const QList<KernelSignature>& kernels);

} // namespace kernelscope
