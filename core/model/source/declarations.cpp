#include "core/model/source/declarations.h"

#include "core/model/input_limits.h"
#include "core/model/source/tokens.h"

#include <QSet>

namespace kernelscope {
namespace {

bool isIdentifier(const QString& token) {
    return !token.isEmpty() && (token.front().isLetter() || token.front() == '_');
}

QStringList withoutDecoration(const QStringList& tokens) {
    QStringList kept;
    for (qsizetype i = 0; i < tokens.size(); ++i) {
        if (tokens[i].startsWith("__attribute") && tokens.value(i + 1) == "(")
            i = closingBracket(tokens, i + 1);
        else if (!tokens[i].startsWith('#') && tokens[i] != "const" && tokens[i] != "volatile")
            kept << tokens[i];
    }
    return kept;
}

/// Splits at each `separator` outside brackets.
QList<QStringList> splitTokens(const QStringList& tokens, const QString& separator) {
    QList<QStringList> parts;
    qsizetype start = 0;
    for (qsizetype i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == separator) {
            parts << tokens.mid(start, i - start);
            start = i + 1;
        } else {
            i = closingBracket(tokens, i);
        }
    }
    if (start < tokens.size())
        parts << tokens.mid(start);
    return parts;
}

} // namespace

Declarations::Declarations(const QString& source) {
    const QStringList tokens = tokensOf(source);
    QStringList outside;
    for (qsizetype i = 0; i < tokens.size(); ++i) {
        if (tokens[i].startsWith("__attribute") && tokens.value(i + 1) == "(") {
            // Its closing bracket must not pass for that of a function.
            const qsizetype end = closingBracket(tokens, i + 1);
            outside << tokens.mid(i, end - i + 1) << "#";
            i = end;
        } else if (tokens[i] == "{" && outside.endsWith(")")) {
            const qsizetype end = closingBracket(tokens, i);
            outside << tokens.mid(i, end - i).filter("#") << ";";
            i = end;
        } else {
            outside << tokens[i];
        }
    }
    m_fingerprint = outside.join(' ');

    for (const QStringList& statement : splitTokens(withoutDecoration(outside), ";")) {
        const bool isTypedef = statement.value(0) == "typedef";
        for (const Outline& declared : readDeclaration(statement.mid(isTypedef ? 1 : 0), 0))
            if (isTypedef)
                m_types.insert(declared.name, declared);
        // `typedef struct Node Node;` may come before the struct itself.
        if (isTypedef && statement.size() == 4 && statement[1] == "struct" &&
            !m_types.contains("struct " + statement[2]))
            m_aliases.insert(statement[2], statement[3]);
    }
}

QList<Outline> Declarations::readMembers(const QStringList& tokens, int depth) {
    QList<Outline> members;
    QSet<QString> names;
    for (const QStringList& statement : splitTokens(tokens, ";"))
        for (const Outline& member : readDeclaration(statement, depth + 1))
            // Both branches of an #if may declare the same member.
            if (!names.contains(member.name) && names.insert(member.name) != names.end())
                members << member;
    return members;
}

QList<Outline> Declarations::readDeclaration(const QStringList& tokens, int depth) {
    if (depth > limits::nesting)
        return {};
    const QString keyword = tokens.value(0);
    Outline base = m_types.value(keyword);
    qsizetype next = 1;
    if (keyword == "struct" || keyword == "union" || keyword == "enum") {
        const QString tag = isIdentifier(tokens.value(1)) ? tokens[next++] : QString();
        base = m_types.value(keyword + ' ' + tag);
        if (tokens.value(next) == "{") {
            const qsizetype end = closingBracket(tokens, next);
            const QList<Outline> members = readMembers(tokens.mid(next + 1, end - next - 1), depth);
            // Of a union, the first member stands for all.
            base = {.members = keyword == "struct" ? members : members.mid(0, keyword == "union" ? 1 : 0)};
            m_types.insert(keyword + ' ' + tag, base);
            if (m_aliases.contains(tag))
                m_types.insert(m_aliases.value(tag), base);
            next = end + 1;
            if (tag.isEmpty() && next >= tokens.size())
                return base.members;
        }
    }

    QList<Outline> declared;
    for (const QStringList& declarator : splitTokens(tokens.mid(next), ",")) {
        const qsizetype bracket = declarator.contains("[") ? declarator.indexOf("[") : declarator.size();
        Outline one = declarator.first(bracket).contains("*") ? Outline() : base;
        one.name = declarator.value(bracket - 1);
        for (qsizetype i = bracket; declarator.value(i) == "["; i = closingBracket(declarator, i) + 1)
            ++one.dimensions;
        if (isIdentifier(one.name))
            declared << one;
    }
    return declared;
}

} // namespace kernelscope
