#include "core/platform/address_space.h"

#include <sys/resource.h>

namespace kernelscope::os {

std::optional<qint64> addressSpaceLimit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return std::nullopt;
    return qint64(limit.rlim_cur);
}

} // namespace kernelscope::os
