#include "core/analysis/code/clang.h"

#include "core/engine/run_scope.h"
#include "core/model/defines.h"
#include "core/model/source/hints.h"
#include "core/stream/error.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

namespace kernelscope {
namespace {

QString findClang() {
    // Debian's PoCL brings version 15, whose messages are then the driver's own.
    QStringList names{"clang-15", "clang"};
    for (int version = 22; version >= 14; --version)
        names << QString("clang-%1").arg(version);
    for (const QString& name : std::as_const(names))
        if (QString path = QStandardPaths::findExecutable(name); !path.isEmpty())
            return path;
    return {};
}

/// Only what bears on the language: other options of a job could make clang load a plugin or write a file.
QStringList languageOptions(const RunRequest& request, const ProgramText& program) {
    static const QRegularExpression spaced(R"((^|\s)(-[DU])\s+)");
    static const QRegularExpression harmless(
        R"(^(-[DU]\w|-cl-(std=|(fast-relaxed-math|mad-enable|finite-math-only|no-signed-zeros|opt-disable|single-precision-constant|unsafe-math-optimizations)$)))");
    Scope scope(request.job,
                variablesFor(limitsOf(request.devices.value(0)), animationVariables(request.job, {})));
    return QProcess::splitCommand(
               buildOptions(request.job, program.options(), scope).replace(spaced, "\\1\\2"))
        .filter(harmless);
}

} // namespace

const QString& clangPath() {
    static const QString path = findClang();
    return path;
}

ClangResult runClang(TaskContext& context, const RunRequest& request, const ProgramText& program,
                     const QStringList& arguments) {
    static const QRegularExpression message(R"(^<stdin>:(\d+):(\d+): (?:fatal )?error: (.*)$)",
                                            QRegularExpression::MultilineOption);
    if (clangPath().isEmpty())
        throw Error(Error::Kind::Device, "This needs clang. Install it with: sudo apt install clang");
    QProcess clang;
    clang.start(clangPath(),
                QStringList{"-x", "cl", "-w", "-fno-caret-diagnostics", "-fno-crash-diagnostics"} +
                        arguments + languageOptions(request, program)
                    << "-");
    clang.write(program.text().toUtf8());
    clang.closeWriteChannel();
    const QDeadlineTimer deadline(std::chrono::seconds(20));
    while (!clang.waitForFinished(10) && clang.state() != QProcess::NotRunning) {
        if (context.isStopped() || deadline.hasExpired()) {
            clang.kill();
            clang.waitForFinished();
            context.checkpoint();
            throw Error(Error::Kind::Device, "clang did not finish.");
        }
    }
    const QString log = QString::fromUtf8(clang.readAllStandardError());
    QList<Diagnostic> errors;
    for (const auto& match : message.globalMatch(log))
        errors.append({.line = match.captured(1).toInt(),
                       .column = match.captured(2).toInt(),
                       .message = match.captured(3)});
    if (errors.isEmpty() && (clang.exitCode() != 0 || clang.exitStatus() != QProcess::NormalExit ||
                             clang.error() == QProcess::FailedToStart))
        throw Error(Error::Kind::Device, "clang cannot compile this. " + log.section('\n', 0, 0).left(300));
    return {explained(errors, program), QString::fromUtf8(clang.readAllStandardOutput())};
}

QList<Diagnostic> syntaxErrors(TaskContext& context, const RunRequest& request) {
    // This target has every extension and feature, so it accepts the most that a driver might.
    return runClang(context, request, ProgramText(request.job, request.unsaved),
                    {"-fsyntax-only", "-target", "spir64", "-cl-std=CL3.0"})
        .errors;
}

} // namespace kernelscope
