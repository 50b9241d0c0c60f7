#include "core/analysis/export/expression_code.h"

#include "core/model/scope.h"

#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

using Host = HostExpression;

class Translator {
public:
    Translator(const Expression& text, const Dialect& dialect,
               const std::function<Host(const QString&)>& meaningOfName)
        : m_dialect(dialect), m_meaningOfName(meaningOfName) {
        static const QRegularExpression token(
            R"(0[xX][0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFuU]?|[\w.]+|[<>=!]=|&&|\|\||\S)");
        for (const auto& match : token.globalMatch(text))
            m_tokens << match.captured();
    }

    std::optional<Host> all() {
        Host result = choice();
        result.varies = m_varies;
        return m_failed || m_next < m_tokens.size() ? std::nullopt : std::optional(result);
    }

private:
    bool accept(const QString& token) {
        const bool found = m_tokens.value(m_next) == token;
        m_next += found ? 1 : 0;
        return found;
    }

    Host choice() {
        const Host condition = binary(Host::Or);
        if (!accept("?"))
            return condition;
        const Host yes = choice();
        accept(":");
        const Host no = choice();
        return {expand(m_dialect.words["?"], {condition.atLeast(Host::Or), yes.atLeast(Host::Or), no.text}),
                Host::Choice, yes.isInteger && no.isInteger};
    }

    Host binary(Host::Binding level) {
        static const QList<QStringList> operators{
            {}, {"||"}, {"&&"}, {"<", "<=", ">", ">=", "==", "!="}, {"+", "-"}, {"*", "/", "%"}};
        if (level == Host::Sign)
            return signedValue();
        const auto tighter = Host::Binding(level + 1);
        Host left = binary(tighter);
        while (operators[level].contains(m_tokens.value(m_next))) {
            const QString word = m_tokens[m_next++];
            left = combine(left, word, binary(tighter), level);
        }
        return left;
    }

    Host combine(Host left, const QString& word, Host right, Host::Binding level) const {
        if (word == "%")
            return call("fmod", {left, right});
        // Python's `and` gives an operand, not 0 or 1.
        for (Host* side : {&left, &right})
            if (level <= Host::And && (side->binding == Host::Choice || side->binding > Host::Comparison))
                *side = {side->atLeast(Host::Sum) + " != 0", Host::Comparison, true};
        // A job computes in double, where nothing overflows and no fraction is dropped.
        if (level == Host::Product && left.isInteger && right.isInteger && m_dialect.dividesIntegers)
            left = {left.text.front().isDigit() && left.text.back().isDigit() && left.binding == Host::Atom
                        ? left.text + ".0"
                        : "double(" + left.text + ')'};
        // Python would chain two comparisons, and people misread && inside ||.
        const auto tighter = level == Host::Or ? Host::Comparison : Host::Binding(level + 1);
        return {left.atLeast(level == left.binding && level != Host::Comparison ? level : tighter) + ' ' +
                    m_dialect.words.value(word, word) + ' ' + right.atLeast(tighter),
                level, level <= Host::Comparison || (left.isInteger && right.isInteger && word != "/")};
    }

    Host signedValue() {
        if (accept("+"))
            return signedValue();
        if (accept("!"))
            return {signedValue().atLeast(Host::Sum) + " == 0", Host::Comparison, true};
        if (accept("-")) {
            const Host value = signedValue();
            return {'-' + value.atLeast(Host::Atom), Host::Sign, value.isInteger};
        }
        const Host base = atom();
        return accept("^") ? call("pow", {base, signedValue()}) : base;
    }

    Host atom() {
        const QString token = m_tokens.value(m_next++, "0");
        if (token == "(") {
            const Host inner = choice();
            accept(")");
            return inner;
        }
        if (token[0].isDigit() || token[0] == '.')
            return hostNumber(Scope({}, {}).evaluate(token, {}), m_dialect);
        if (!accept("(")) {
            const Host meaning = m_meaningOfName(token);
            m_varies = m_varies || meaning.varies;
            return meaning;
        }
        QList<Host> arguments;
        while (m_next < m_tokens.size() && !accept(")")) {
            arguments << choice();
            accept(",");
        }
        return call(token, arguments);
    }

    Host call(const QString& name, QList<Host> arguments) const {
        static const QStringList shared = QString("floor ceil round sqrt pow hypot exp log log10 sin cos tan "
                                                  "asin acos atan atan2 sinh cosh tanh fmod")
                                              .split(' ');
        if (name == "min" || name == "max") {
            if (arguments.size() == 1)
                return arguments[0];
            if (arguments.size() > 2)
                arguments = {arguments[0], call(name, arguments.mid(1))};
        }
        QStringList texts;
        for (const Host& argument : std::as_const(arguments))
            texts << argument.text;
        if (name == "sign")
            return {expand("($1 > 0) - ($1 < 0)", {arguments[0].atLeast(Host::Sum)}), Host::Sum, true};
        if (name == "round_up")
            return {"round_up(" + texts.join(", ") + ')'};
        if (m_dialect.words.contains(name))
            return {expand(m_dialect.words[name], texts)};
        m_failed = m_failed || !shared.contains(name);
        return {expand(m_dialect.words["call"], {name, texts.join(", ")})};
    }

    const Dialect& m_dialect;
    const std::function<Host(const QString&)>& m_meaningOfName;
    QStringList m_tokens;
    qsizetype m_next = 0;
    bool m_varies = false;
    mutable bool m_failed = false;
};

} // namespace

HostExpression hostNumber(Number value, const Dialect& dialect) {
    if (value < 0) {
        const HostExpression magnitude = hostNumber(-value, dialect);
        return {'-' + magnitude.text, Host::Sign, magnitude.isInteger};
    }
    if (!std::isfinite(value))
        return {dialect.words[std::isnan(value) ? "nan" : "inf"]};
    if (!holdsExactly(Scalar::ULong, value))
        return {numberText(value)};
    return {fits(Scalar::Long, value) ? numberText(value)
                                      : expand(dialect.words["unsigned"], {numberText(value)}),
            Host::Atom, true};
}

std::optional<HostExpression> translate(const Expression& text, const Dialect& dialect,
                                        const std::function<HostExpression(const QString&)>& meaningOfName) {
    return Translator(text, dialect, meaningOfName).all();
}

} // namespace kernelscope
