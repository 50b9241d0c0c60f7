#pragma once

#include "core/platform/child_process.h"
#include "core/platform/temporary_folder.h"

#include <optional>

namespace kernelscope::os {

/// The one folder that a worker may write in. Its driver keeps compiled kernels there.
class WorkerFolder {
protected:
    explicit WorkerFolder(bool isolated);

    std::optional<TemporaryFolder> m_temporary;
    QString m_path;
};

/// A worker on this machine.
class WorkerProcess : private WorkerFolder, public ChildProcess {
public:
    /// An `isolated` one gets a folder of its own, which is removed with it. All others share one.
    explicit WorkerProcess(bool isolated);
};

/// The worker program that belongs to this one.
QString workerProgram();

} // namespace kernelscope::os
