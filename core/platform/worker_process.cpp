#include "core/platform/worker_process.h"

#include <QDir>
#include <QStandardPaths>

namespace kernelscope::os {

// Never the drivers' usual caches, from which programs outside the sandbox load code.
WorkerFolder::WorkerFolder(bool isolated)
    : m_path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
             "/kernelscope/drivers") {
    TemporaryFolder::removeAbandoned();
    // On the nodes of a cluster, the home folder may be read-only.
    if (!isolated && QDir().mkpath(m_path) && QFileInfo(m_path).isWritable())
        return;
    m_path = m_temporary.emplace().path();
}

WorkerProcess::WorkerProcess(bool isolated)
    : WorkerFolder(isolated),
      ChildProcess({workerProgram(), isolated ? "--serve-isolated" : "--serve", m_path}, PipeEnd::Socket) {}

QString workerProgram() {
    // The worker has no QCoreApplication to ask. The folder stays right after an upgrade replaces the file.
    static const QString program =
        QFileInfo(QFile::symLinkTarget("/proc/self/exe")).path() + "/kernelscope-worker";
    return program;
}

} // namespace kernelscope::os
