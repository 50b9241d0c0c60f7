#include "app/commands/command_line.h"
#ifdef KERNELSCOPE_WINDOW
#include "ui/run_window.h"
#endif

#include <QCoreApplication>

int main(int argc, char** argv) {
    using namespace kernelscope;
    const Invocation invocation = parseCommandLine(argc, argv);
    if (invocation.exitStatus)
        return *invocation.exitStatus;
#ifdef KERNELSCOPE_WINDOW
    if (!invocation.command)
        return runWindow(argc, argv, invocation.options.job);
#endif
    const QCoreApplication application(argc, argv);
    return runCommand(invocation.command, invocation.options);
}
