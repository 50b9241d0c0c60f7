#pragma once

#include "core/platform/descriptor.h"

namespace kernelscope::os {

/// A folder in TMPDIR that is removed with this object. If its process is killed, a later process removes it.
class TemporaryFolder {
public:
    /// Throws where it cannot be made.
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const QString& path() const { return m_path; }

    /// Removes this user's folders whose processes have ended. Only the first call of a process does
    /// anything.
    static void removeAbandoned();

private:
    QString m_path;
    /// Holds a lock on the folder, which the system lifts however the process ends.
    Descriptor m_lock;
};

} // namespace kernelscope::os
