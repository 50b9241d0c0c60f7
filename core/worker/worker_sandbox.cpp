#include "core/worker/worker_sandbox.h"

#include "core/compute/quirks.h"
#include "core/platform/sandbox.h"

#include <unistd.h>

namespace kernelscope {
namespace {

QStringList pathsIn(const QString& folder, const QStringList& patterns) {
    QStringList paths;
    const QDir entries(folder);
    for (const QString& name :
         entries.entryList(patterns, QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot))
        paths << entries.filePath(name);
    return paths;
}

/// What a driver in `folder` may need. Never all of its prefix, which can be a home folder.
QStringList installationAround(const QString& folder) {
    static const QRegularExpression inPrefix(R"(\A(.*)/lib(?:64)?(?:/|\z))");
    const QRegularExpressionMatch match = inPrefix.match(QFileInfo(folder).canonicalFilePath());
    if (!match.hasMatch())
        return pathsIn(folder, {"lib*.so*"});
    const QString prefix = match.captured(1) + '/';
    // Only a part of these can be the driver's.
    if (prefix == "/var/" || QDir::homePath().startsWith(prefix + "lib"))
        return pathsIn(folder, {"lib*.so*"});
    return pathsIn(prefix, {"lib", "lib64", "libexec", "bin", "include", "llvm", "amdgcn", "*-linux-gnu"}) +
           pathsIn(prefix + "share", {"pocl", "clc", "libdrm", "drirc.d"});
}

/// Beyond the system's own, the folders in which the dynamic linker looks.
QStringList libraryFolders() {
    QStringList folders = qEnvironmentVariable("LD_LIBRARY_PATH").split(':', Qt::SkipEmptyParts);
    for (const QString& path : pathsIn("/etc/ld.so.conf.d", {"*.conf"}))
        if (QFile file(path); file.open(QIODevice::ReadOnly))
            for (const QByteArray& line : file.readAll().split('\n'))
                if (line.startsWith('/') && !line.startsWith("/usr/") && !line.startsWith("/lib"))
                    folders << QFile::decodeName(line.trimmed());
    return folders;
}

QStringList readablePaths(const QString& driver) {
    QStringList paths = QStringList{"/usr", "/bin", "/sbin", "/proc", "/sys", "/nix/store", "/gnu/store"} +
                        pathsIn("/", {"lib*"}) +
                        pathsIn("/etc", {"ld.so.*", "OpenCL", "drirc", "nvidia", "amd", "localtime",
                                         "*-release", "debian_version"});
    QStringList folders = libraryFolders();
    static const QRegularExpression separator("[: ]");
    const QString others = qEnvironmentVariable("LD_PRELOAD") + ':' + qEnvironmentVariable("OPENCL_LAYERS");
    for (const QString& library : others.split(separator) + QStringList(driver)) {
        if (const QFileInfo file(library); library.contains('/') && file.isFile()) {
            paths << library;
            folders << QFileInfo(file.canonicalFilePath()).path();
        }
    }
    for (const QString& folder : std::as_const(folders))
        paths += installationAround(folder);
    return paths;
}

/// Gives the folders that the drivers will write in.
QStringList directCaches(const QString& folder, bool isolated) {
    for (const char* name : {"HOME", "XDG_CACHE_HOME", "TMPDIR"})
        qputenv(name, QFile::encodeName(folder));
    QStringList folders{folder};
    for (const char* name : quirks::cacheVariables) {
        if (isolated)
            qunsetenv(name);
        if (const QString chosen = qEnvironmentVariable(name); !chosen.isEmpty() && QDir().mkpath(chosen))
            folders << chosen;
    }
    return folders;
}

} // namespace

QString sandboxWorker(const QString& driver, const QString& folder, bool isolated) {
    quirks::makeDeviceFiles(driver);
    os::SandboxRules rules{readablePaths(driver), directCaches(folder, isolated)};
    if (qgetenv("KERNELSCOPE_SANDBOX") == "off")
        return "KERNELSCOPE_SANDBOX is off";
    rules.writable += pathsIn(
        "/dev", {"null", "zero", "random", "urandom", "nvidia*", "dri", "kfd", "dxg", "accel", "mali*"});
    rules.writable << quirks::threadNamesFolder;
    // A quarter is for the threads' stacks, which count in full however little of them is used.
    const qint64 installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    rules.memoryBytes = isolated ? installed / 2 : installed;
    return os::enterSandbox(rules);
}

} // namespace kernelscope
