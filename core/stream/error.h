#pragma once

#include "diagnostic.h"

#include <QList>
#include <QString>

#include <stdexcept>

namespace kernelscope {

/// The one exception of the library, and what a failed stream ends with. A plain value for any thread.
class Error : public std::runtime_error {
public:
    enum class Kind {
        Input,  ///< A wrong call, file or size.
        Build,  ///< The kernel did not compile; see diagnostics().
        Kernel, ///< The kernel ran and did something wrong.
        Device, ///< The driver or device failed, or there is none.
    };

    Error(Kind kind, const QString& message, int status = 0, QList<Diagnostic> diagnostics = {});

    Kind kind() const { return m_kind; }
    QString message() const { return QString::fromUtf8(what()); }
    /// The OpenCL status code behind the error, or 0.
    int status() const { return m_status; }
    const QList<Diagnostic>& diagnostics() const { return m_diagnostics; }

private:
    Kind m_kind;
    int m_status;
    QList<Diagnostic> m_diagnostics;
};

} // namespace kernelscope
