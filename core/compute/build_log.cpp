#include "build_log.h"

#include <QLocale>
#include <QRegularExpression>

#include <optional>

namespace kernelscope {
namespace {

Severity severityOf(const QString& word) {
    if (word.compare("warning", Qt::CaseInsensitive) == 0)
        return Severity::Warning;
    return word == "note" || word == "remark" ? Severity::Note : Severity::Error;
}

QString fileAsUsersKnowIt(const QString& file) {
    static const QRegularExpression programText(
        R"(^(<kernel>|<stdin>|<source>|input\.cl|.*/tempfile[_-][^/]*\.cl)$)");
    return programText.match(file).hasMatch() ? QString() : file;
}

std::optional<Diagnostic> parseLinkError(const QString& line) {
    static const QRegularExpression pattern(
        R"((?:Cannot find symbol |Unresolved extern function '|Undefined external function: )([\w.$]+))");
    const auto match = pattern.match(line);
    if (!match.hasMatch())
        return std::nullopt;
    return Diagnostic{.message = QString("function '%1' is used but never defined").arg(match.captured(1)),
                      .hint =
                          "Check its spelling, or give it a body. A function that is only 'inline' has none: "
                          "make it 'static inline'."};
}

/// NVIDIA refuses at the build what other drivers leave to the launch, and counts in hexadecimal.
std::optional<Diagnostic> parseLocalMemoryError(const QString& line) {
    static const QRegularExpression pattern(R"('(\w+)' uses too much shared data \((\w+) bytes, (\w+) max)");
    const auto match = pattern.match(line);
    if (!match.hasMatch())
        return std::nullopt;
    const auto size = [&](int group) {
        return QLocale::c().formattedDataSize(match.captured(group).toUInt(nullptr, 0), 0);
    };
    return Diagnostic{.message = QString("'%1' needs %2 of local memory, and the device's limit is %3")
                                     .arg(match.captured(1), size(2), size(3)),
                      .hint = "Make its local arrays smaller."};
}

std::optional<Diagnostic> parseLogLine(const QString& line) {
    static const QString severity = "(?:fatal )?(?<severity>[Ee]rror|[Ww]arning|note|remark|fatal)";
    static const QString position = R"((?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?(?: <Spelling=.*?>)?)";
    static const QRegularExpression forms[] = {
        QRegularExpression('^' + severity + ": " + position + ": (?<message>.+)"), // PoCL
        QRegularExpression('^' + position + ": " + severity + ": (?<message>.+)"), // Clang's own
        QRegularExpression(R"(^(?:ptxas (?:.*; )?|\(\): )?)" + severity + " *: (?<message>.+)"),
        QRegularExpression("^(?<message>Invalid build option.*|Error in processing command line.*)"),
    };
    static const QRegularExpression renamedBuiltIn(R"(\b_cl_(?=\w))");

    if (auto linkError = parseLinkError(line))
        return linkError;
    if (auto memoryError = parseLocalMemoryError(line))
        return memoryError;
    for (const QRegularExpression& form : forms)
        if (const auto match = form.match(line); match.hasMatch())
            return Diagnostic{.file = fileAsUsersKnowIt(match.captured("file")),
                              .line = match.captured("line").toInt(),
                              .column = match.captured("column").toInt(),
                              .severity = severityOf(match.captured("severity")),
                              .message = match.captured("message").remove(renamedBuiltIn).trimmed()};
    return std::nullopt;
}

} // namespace

QList<Diagnostic> parseBuildLog(const QString& log) {
    static const QRegularExpression lineEnd(R"(\r?\n|\x00)");
    static const QRegularExpression caret(R"(^[\s~|]*\^[\s~]*$)");
    static const QRegularExpression preamble("^Device .* failed to build the program(, log: )?");

    QList<Diagnostic> diagnostics;
    QStringList lines = log.split(lineEnd);
    for (qsizetype i = 0; i < lines.size(); ++i) {
        // The line above a caret is the user's source, which may look like anything.
        if (caret.match(lines.value(i + 1)).hasMatch() || lines[i].contains("overriding noinline"))
            continue;
        const auto diagnostic = parseLogLine(lines[i].remove(preamble));
        if (diagnostic && !diagnostics.contains(*diagnostic))
            diagnostics << *diagnostic;
    }
    return diagnostics;
}

} // namespace kernelscope
