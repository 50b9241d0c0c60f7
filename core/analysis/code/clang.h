#pragma once

#include "core/analysis/tasks/task_context.h"
#include "core/model/source/program_text.h"

// The machine's clang, as a second opinion beside the driver's compiler. All calls but clangPath() block.
namespace kernelscope {

/// Empty where there is none.
const QString& clangPath();

struct ClangResult {
    /// The errors, in the form that a driver's build reports them in.
    QList<Diagnostic> errors;
    QString output;
};

/// Compiles `program` with `arguments` and the job's defines and OpenCL options. Throws where clang is
/// missing, crashes, hangs or is stopped.
ClangResult runClang(TaskContext& context, const RunRequest& request, const ProgramText& program,
                     const QStringList& arguments);

/// Checks the syntax of the job's sources, in about a tenth of the time of a driver's build.
QList<Diagnostic> syntaxErrors(TaskContext& context, const RunRequest& request);

} // namespace kernelscope
