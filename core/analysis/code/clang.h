#pragma once

#include "core/engine/run_request.h"
#include "core/model/source/program_text.h"

#include <stop_token>

// The machine's clang, as a second opinion beside the driver's compiler. Every call but the first blocks.
namespace kernelscope {

/// Empty where there is none.
const QString& clangPath();

struct ClangResult {
    /// As a build would report them.
    QList<Diagnostic> errors;
    QString output;
};

/// Compiles `program` with `arguments` and the job's defines and OpenCL options. Throws where clang is
/// missing, crashes, hangs or is stopped.
ClangResult runClang(const RunRequest& request, const ProgramText& program, const QStringList& arguments,
                     const std::stop_token& stop);

/// In a tenth of a driver's time.
QList<Diagnostic> syntaxErrors(const RunRequest& request, const std::stop_token& stop = {});

} // namespace kernelscope
