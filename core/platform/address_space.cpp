#include "core/platform/address_space.h"

#include <sys/resource.h>

namespace kernelscope::os {

QString memoryLimitHint() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return {};
    return QString(" Memory is limited to %1 MiB by ulimit -v, which may be too little for the driver.")
        .arg(limit.rlim_cur >> 20);
}

} // namespace kernelscope::os
