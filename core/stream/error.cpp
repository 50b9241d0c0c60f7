#include "error.h"

namespace kernelscope {

Error::Error(Kind kind, const QString& message, int status, QList<Diagnostic> diagnostics)
    : std::runtime_error(message.toStdString()),
      m_kind(kind),
      m_status(status),
      m_diagnostics(std::move(diagnostics)) {}

} // namespace kernelscope
