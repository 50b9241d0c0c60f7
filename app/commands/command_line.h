#pragma once

#include "app/commands/command.h"

namespace kernelscope {

struct Invocation {
    /// Null for the window.
    Command command = nullptr;
    Options options;
    /// Set if parsing has already printed the help, the version or an error, so that the program only exits.
    std::optional<int> exitStatus;
};

Invocation parseCommandLine(int argc, char** argv);

} // namespace kernelscope
