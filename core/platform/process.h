#pragma once

#include "core/platform/message_pipe.h"
#include "core/platform/output_capture.h"

namespace kernelscope::os {

/// A process that is talked to in messages, and whose output is captured. It dies with this object.
class Process {
public:
    Process() = default;
    Process(const Process&) = delete;
    virtual ~Process() = default;

    virtual void kill() = 0;
    /// Kills it unless it has ended. Gives the signal that ended it, or minus its exit code.
    virtual int reap() = 0;

    MessagePipe pipe;
    OutputCapture output;
    OutputCapture errors;
};

} // namespace kernelscope::os
