#include "core/worker/worker_sandbox.h"

#include "core/compute/quirks.h"
#include "core/platform/installation_paths.h"
#include "core/platform/sandbox.h"

#include <unistd.h>

namespace kernelscope {
namespace {

QStringList readablePaths(const QString& driver) {
    // The numbered folders of /proc show other processes, with their arguments.
    return os::pathsNeededBy(driver) + os::pathsIn("/proc", {"[a-z]*"}) + QStringList("/sys") +
           os::pathsIn("/etc", {"OpenCL", "drirc", "nvidia", "amd"});
}

} // namespace

QString sandboxWorker(const QString& driver, const QString& folder, bool isolated) {
    quirks::makeDeviceFiles(driver);
    os::SandboxRules rules{readablePaths(driver), {folder}};
    for (const char* name : {"HOME", "XDG_CACHE_HOME", "TMPDIR"})
        qputenv(name, QFile::encodeName(folder));
    if (qgetenv("KERNELSCOPE_SANDBOX") == "off")
        return "KERNELSCOPE_SANDBOX is off";
    rules.writable += os::pathsIn(
        "/dev", {"null", "zero", "random", "urandom", "nvidia*", "dri", "kfd", "dxg", "accel", "mali*"});
    rules.writable << quirks::threadNamesFolder;
    // A quarter is for the threads' stacks, which count in full however little of them is used.
    const qint64 installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    rules.memoryBytes = isolated ? installed / 2 : installed;
    return os::enterSandbox(rules);
}

} // namespace kernelscope
