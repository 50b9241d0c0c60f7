#include "core/model/source/array_bytes.h"

#include "core/model/input_limits.h"
#include "core/model/source/tokens.h"
#include "core/model/type.h"

#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

using MacroTexts = QHash<QString, QString>;

/// No #if is followed, so a macro with two definitions has no text.
MacroTexts macroTexts(const QString& source, const QString& options) {
    static const QRegularExpression definition(R"(#\s*define\s+(\w+)[ \t]+(.*))");
    static const QRegularExpression option(R"((?<!\S)-D\s*(\w+)=(\S+))");
    MacroTexts macros;
    for (const auto& match : definition.globalMatch(withoutComments(source)))
        macros.insert(match.captured(1), macros.contains(match.captured(1)) ? "" : match.captured(2));
    for (const auto& match : option.globalMatch(options))
        macros.insert(match.captured(1), match.captured(2));
    return macros;
}

/// 0 for anything but a product. A macro's text gives way to its value, so that none is read twice.
double productOf(const QStringList& tokens, MacroTexts& macros, int depth = 0) {
    double product = tokens.isEmpty() || depth > limits::nesting ? 0 : 1;
    for (const QString& token : tokens) {
        if (product > 0 && macros.contains(token)) {
            const double value = productOf(tokensOf(macros.take(token)), macros, depth + 1);
            macros.insert(token, QString::number(value, 'f', 0));
            product *= value;
        } else if (token != "*" && token != "(" && token != ")") {
            product *= double(token.toLongLong(nullptr, 0));
        }
    }
    return product;
}

ArrayBytes arraysIn(const QStringList& body, MacroTexts& macros) {
    constexpr double most = 1e12;
    static const QRegularExpression addressSpace("^(__)?(local|constant|global)$");
    ArrayBytes sum;
    QString space;
    for (qsizetype i = 0; i < body.size(); ++i) {
        if (body[i] == ";")
            space.clear();
        else if (body[i].contains(addressSpace))
            space = body[i];
        const auto type = body.value(i + 2) == "[" ? Type::builtIn(body[i]) : std::nullopt;
        if (!type || !body[i + 1].front().isLetter())
            continue;
        auto bytes = double(type->bytes);
        for (qsizetype open = i + 2; body.value(open) == "["; open = i + 1) {
            i = closingBracket(body, open);
            bytes *= productOf(body.mid(open + 1, i - open - 1), macros);
        }
        if (space.isEmpty() || space.endsWith("local"))
            (space.isEmpty() ? sum.inPrivate : sum.inLocal) += qint64(std::fmin(bytes, most));
    }
    return sum;
}

} // namespace

QHash<QString, ArrayBytes> arrayBytesOf(const QString& source, const QString& options) {
    MacroTexts macros = macroTexts(source, options);
    const QStringList tokens = tokensOf(source);
    QHash<QString, ArrayBytes> bytes;
    for (qsizetype i = 1; i < tokens.size(); i = closingBracket(tokens, i) + 1) {
        const qsizetype open = closingBracket(tokens, i) + 1;
        if (tokens[i] != "(" || tokens.value(open) != "{")
            continue;
        const QStringList body = tokens.mid(open, closingBracket(tokens, open) - open);
        qint64 largestCallee = 0;
        for (const QString& word : body)
            largestCallee = std::max(largestCallee, bytes.value(word).inPrivate);
        ArrayBytes& own = bytes[tokens[i - 1]] = arraysIn(body, macros);
        own.inPrivate += largestCallee;
    }
    return bytes;
}

} // namespace kernelscope
