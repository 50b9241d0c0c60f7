#include "core/model/source/tokens.h"

#include <QRegularExpression>

namespace kernelscope {

QString withoutComments(const QString& source) {
    static const QRegularExpression literalOrComment(
        R"("(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)");
    QString code = source;
    for (const auto& match : literalOrComment.globalMatch(source)) {
        if (source[match.capturedStart()] != '/')
            continue;
        for (qsizetype i = match.capturedStart(); i < match.capturedEnd(); ++i)
            if (code[i] != '\n')
                code[i] = ' ';
    }
    return code;
}

QStringList tokensOf(const QString& source) {
    static const QRegularExpression token(
        R"(#(?:[^\n\\]++|\\\n?)*+|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|\w+|->|[-+*/%&|^<>=!]=|\S)");
    QStringList tokens;
    for (const auto& match : token.globalMatch(withoutComments(source)))
        tokens << match.captured();
    return tokens;
}

qsizetype closingBracket(const QStringList& tokens, qsizetype open) {
    int depth = 0;
    for (qsizetype i = open; i < tokens.size(); ++i) {
        const QChar first = tokens[i].front();
        depth += int(QStringView(u"([{").contains(first)) - int(QStringView(u")]}").contains(first));
        if (depth <= 0)
            return i;
    }
    return tokens.size();
}

QStringList functionBody(const QStringList& tokens, const QString& function) {
    for (qsizetype at = tokens.indexOf(function); at >= 0; at = tokens.indexOf(function, at + 1)) {
        if (tokens.value(at + 1) != "(")
            continue;
        const qsizetype open = closingBracket(tokens, at + 1) + 1;
        if (tokens.value(open) == "{")
            return tokens.mid(open + 1, closingBracket(tokens, open) - open - 1);
    }
    return tokens;
}

} // namespace kernelscope
