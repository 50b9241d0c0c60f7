#pragma once

#include "core/analysis/debug/debugger.h"

namespace kernelscope {

/// The first step at which two devices computed something else.
struct DeviceDifference {
    struct Pair {
        /// A variable, an element such as "out[3]", or "condition".
        QString name;
        RecordedValue first, second;
        /// In units in the last place; infinite where one is not finite.
        Number ulps = 0;
        /// The value was read, so the difference arose earlier.
        bool wasRead = false;
    };

    /// On the first device.
    DebugStop stop;
    QList<Pair> values;

    /// "x is 0.1 on A and 0.10000001 on B, 1 ULP apart."
    QString text(const QString& firstName, const QString& secondName) const;
};

/// For the request's first two devices. With an element, it looks at the work-item that wrote that; else at
/// the lowest one of the first launch that differs. Nothing where they agree in every value. Blocks, and
/// throws as Debugger does.
std::optional<DeviceDifference> firstDifference(TaskContext& context, const RunRequest& request,
                                                const std::optional<BufferElement>& element = {});

} // namespace kernelscope
