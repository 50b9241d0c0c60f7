#pragma once

#include "core/engine/scheduler.h"

#include <QMap>
#include <QSet>

namespace kernelscope {

/// Which devices have the current contents of a buffer. It moves only when another device needs it.
struct Whereabouts {
    struct Part {
        int device = 0;
        Lease elements;
    };

    /// Those that have all of it. If none has, it lies in `parts`.
    QSet<int> whole;
    QList<Part> parts;
};

using BufferWhereabouts = QMap<QString, Whereabouts>;

} // namespace kernelscope
