#pragma once

#include "core/platform/message_pipe.h"
#include "core/platform/output_capture.h"

#include <QStringList>

namespace kernelscope::os {

/// A child process with a MessagePipe and captured output. It dies with this object. QProcess will not do,
/// since it cannot pass descriptors.
class ChildProcess {
public:
    /// Where the child finds its end of the pipe.
    enum class PipeEnd { Socket, StandardStreams };

    /// The program is looked for on the PATH.
    ChildProcess(const QStringList& command, PipeEnd end);
    ChildProcess(const ChildProcess&) = delete;
    ~ChildProcess();

    void kill() const;
    /// Kills it unless it has ended, and waits. Gives the signal that ended it, or minus its exit code.
    int reap();

    MessagePipe pipe;
    OutputCapture output;
    OutputCapture errors;

private:
    int m_id = 0;
    int m_ending = 0;
};

/// For the child's main(): its end of the pipe. Turns core dumps off. With a socket, the child also dies with
/// the thread that started it. With the standard streams, it then has to redirect stdout before it prints.
MessagePipe joinParent(ChildProcess::PipeEnd end);

/// From now on, what this process prints goes to `capture`.
void redirectStandardOutput(const OutputCapture& capture);

/// "segmentation fault" or "exit code 3", for what ChildProcess::reap() gives.
QString endingText(int ending);

} // namespace kernelscope::os
