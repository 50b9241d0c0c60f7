#pragma once

#include "app/commands/command.h"

namespace kernelscope {

struct Invocation {
    /// Null for the window.
    Command command = nullptr;
    Options options;
    /// Set where all has been said already: the help, the version or a mistake.
    std::optional<int> exitStatus;
};

Invocation parseCommandLine(int argc, char** argv);

} // namespace kernelscope
