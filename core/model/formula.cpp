#include "core/model/formula.h"

#include "core/model/input_limits.h"
#include "core/model/wording.h"

#include <QRegularExpression>
#include <muParser.h>

#include <cmath>

namespace kernelscope {
namespace {

// muParser calls plain functions, so random() finds its state here.
thread_local quint64 randomState = 0;

double nextRandom() {
    randomState += 0x9e3779b97f4a7c15U;
    // 24 bits, so that the value stays below 1 as a float too.
    return double(scramble(randomState) >> 40U) / double(1U << 24U);
}

/// Lets people write numbers as their kernels do: 0.5f, 0xff.
std::string withPlainNumbers(QString text) {
    static const QRegularExpression suffixed(R"((?<![\w.])((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[fFuU]\b)");
    static const QRegularExpression hex(R"(\b0[xX]([0-9a-fA-F]{1,16})\b)");
    for (auto match = hex.match(text); match.hasMatch(); match = hex.match(text))
        text.replace(match.capturedStart(), match.capturedLength(),
                     QString::number(match.captured(1).toULongLong(nullptr, 16)));
    return text.replace(suffixed, "\\1").toStdString();
}

void defineLanguage(mu::Parser& parser) {
    using Unary = double (*)(double);
    using Binary = double (*)(double, double);
    // The optimiser turns 3 * n / 10 into 0.3 * n, which is no longer whole.
    parser.EnableOptimizer(false);
    parser.ClearConst();
    parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    parser.DefineOprt("%", Binary(std::fmod), mu::prMUL_DIV);
    parser.DefineInfixOprt("!", +[](double value) { return value == 0 ? 1.0 : 0.0; });
    parser.DefineFun("floor", Unary(std::floor));
    parser.DefineFun("ceil", Unary(std::ceil));
    parser.DefineFun("round", Unary(std::round));
    parser.DefineFun("pow", Binary(std::pow));
    parser.DefineFun("hypot", Binary(std::hypot));
    parser.DefineFun("round_up", +[](double value, double unit) { return std::ceil(value / unit) * unit; });
    parser.DefineFun("random", nextRandom, false);
}

} // namespace

quint64 scramble(quint64 value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31U);
}

quint64 seedOf(const QString& name) {
    quint64 seed = 1;
    for (const QChar letter : name)
        seed = scramble(seed + letter.unicode());
    return seed;
}

Formula::Formula(const Expression& text, const QString& place) : m_parser(std::make_unique<mu::Parser>()) {
    static const QRegularExpression assignment("(?<![=!<>])=(?!=)");
    static const QRegularExpression random(R"(\brandom\s*\()");
    const auto reject = [&](const QString& why) {
        refuse(QString("%1: cannot read '%2'. %3").arg(place, text.left(80), why));
    };
    if (text.size() > limits::expressionLength)
        reject(QString("An expression has at most %1 characters.").arg(limits::expressionLength));
    if (text.contains(assignment))
        reject("An expression cannot assign; write == to compare.");
    m_random = text.contains(random);
    try {
        defineLanguage(*m_parser);
        m_parser->SetExpr(withPlainNumbers(text));
        for (const auto& used : m_parser->GetUsedVar())
            m_names << QString::fromStdString(used.first);
        m_values.resize(m_names.size());
        for (qsizetype i = 0; i < m_names.size(); ++i)
            m_parser->DefineVar(m_names[i].toStdString(), &m_values[i]);
        m_parser->Eval();
    } catch (const mu::ParserError& error) {
        reject(QString::fromStdString(error.GetMsg()));
    }
    if (m_parser->GetNumResults() != 1)
        reject("One number is needed here, not a list; the decimal sign is a point.");
}

Formula::~Formula() = default;

double Formula::evaluate(quint64 seed) {
    randomState = seed;
    return m_parser->Eval();
}

} // namespace kernelscope
