#pragma once

#include <QStringList>

// Just enough reading of OpenCL C to find includes, structs and function bodies. Macros are not expanded.
namespace kernelscope {

/// `source` with its comments turned into spaces, so that every line and column stays.
QString withoutComments(const QString& source);

/// Words, numbers, strings and operators. A preprocessor line is one token that starts with '#'.
QStringList tokensOf(const QString& source);

/// The place of the bracket that closes the one at `open`, or the end.
qsizetype closingBracket(const QStringList& tokens, qsizetype open);

/// The tokens in the braces of a function; all of them where it is not found, as when a macro defines it.
QStringList functionBody(const QStringList& tokens, const QString& function);

} // namespace kernelscope
