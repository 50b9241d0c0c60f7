#pragma once

#include <QString>

namespace kernelscope::os {

/// A sentence to append to an error, with the limit that `ulimit -v` sets. It is empty where there is none.
QString memoryLimitHint();

} // namespace kernelscope::os
