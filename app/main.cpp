#include "app/commands/command_line.h"
#include "ui/run_window.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    using namespace kernelscope;
    const Invocation invocation = parseCommandLine(argc, argv);
    if (invocation.exitStatus)
        return *invocation.exitStatus;
    if (!invocation.command)
        return runWindow(argc, argv, invocation.options.job);
    const QCoreApplication application(argc, argv);
    return runCommand(invocation.command, invocation.options);
}
