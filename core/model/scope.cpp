#include "core/model/scope.h"

#include "core/model/wording.h"

#include <QScopeGuard>
#include <QVarLengthArray>

#include <cmath>
#include <numbers>

namespace kernelscope {

Scope::Scope(const Job& job, const Variables& variables) {
    set("pi", std::numbers::pi);
    for (const auto [name, value] : variables.asKeyValueRange())
        set(name, value);
    for (const Param& param : job.params) {
        m_numbers.remove(param.name);
        m_params.insert(param.name, param.value);
    }
}

Dependencies Scope::setVarying(const QString& name, Number value) {
    auto bit = m_varying.constFind(name);
    // Names that have to share a bit only cause needless work.
    if (bit == m_varying.cend())
        bit = m_varying.insert(name, Dependencies(1) << m_varying.size() % 64);
    set(name, value);
    m_derived.removeIf(
        [&](const auto& param) { return (param.value() & *bit) && m_numbers.remove(param.key()); });
    return *bit;
}

void Scope::setShape(const QString& buffer, const Shape& shape) {
    set(buffer + ".width", shape.value(0, 1));
    set(buffer + ".height", shape.value(1, 1));
    set(buffer + ".depth", shape.value(2, 1));
    set(buffer + ".count", elementCount(shape));
}

Number Scope::lookUp(const QString& name, const QString& place) {
    constexpr int longestChain = 64;
    if (const auto known = m_numbers.constFind(name); known != m_numbers.cend()) {
        m_used |= m_varying.value(name) | m_derived.value(name);
        return *known;
    }
    if (!m_params.contains(name))
        refuse(QString("%1: unknown name '%2'.").arg(place, name) +
               suggestion(name, m_params.keys() + m_numbers.keys()));
    const Value value = m_params.value(name);
    if (value.isArray() || value.isObject())
        refuse(QString("%1: '%2' has several values, and one number is needed here.").arg(place, name));
    if (m_evaluating.contains(name) || m_evaluating.size() > longestChain)
        refuse(QString("Parameter '%1' depends on itself, or on too long a chain: %2 → %1.")
                   .arg(name, m_evaluating.join(" → ")));
    m_evaluating << name;
    const auto done = qScopeGuard([this] { m_evaluating.removeLast(); });
    const Dependencies before = takeDependencies();
    const Number number = evaluate(expressionOf(value), QString("Parameter '%1'").arg(name));
    set(name, number);
    if (m_used != 0)
        m_derived.insert(name, m_used);
    m_used |= before;
    return number;
}

Number Scope::evaluate(const Expression& text, const QString& place) {
    const QString trimmed = text.trimmed();
    if (m_numbers.contains(trimmed) || m_params.contains(trimmed))
        return lookUp(trimmed, place);
    bool ok = false;
    if (const qint64 value = trimmed.toLongLong(&ok); ok)
        return value;
    // Also inf and nan. A long integer is left to the formula, which keeps its digits.
    if (const double value = trimmed.toDouble(&ok);
        ok && !(std::isfinite(value) && std::abs(value) >= 0x1p53))
        return value;

    std::shared_ptr<Formula> formula = m_formulas.value(trimmed);
    if (!formula)
        formula = *m_formulas.insert(trimmed, std::make_shared<Formula>(trimmed, place));
    QVarLengthArray<Number, 8> values;
    for (const QString& name : formula->names())
        values << lookUp(name, place);
    if (!formula->isPortable(values, false))
        m_unportable << trimmed;
    return formula->evaluate(values, formula->isRandom() ? seedOf(place) : 0);
}

qint64 Scope::whole(const Expression& text, const QString& place, qint64 least) {
    constexpr Number largest = 1LL << 62;
    const Number value = evaluate(text, place);
    const auto reject = [&](const QString& rule) {
        const QString result = numberText(value);
        refuse(QString("%1 must be %2, and it is %3%4.")
                   .arg(place, rule, result, result == text ? "" : " (" + text + ')'));
    };
    if (value != std::floor(value))
        reject("a whole number (floor, ceil and round_up give one)");
    if (value < least)
        reject(QString("at least %1").arg(least));
    if (value > largest)
        reject("below 2^62");
    return qint64(value);
}

Shape Scope::shape(const QList<Expression>& sizes, const QString& place) {
    Shape result;
    for (const Expression& size : sizes)
        result << whole(size, place);
    return result;
}

Value Scope::resolved(const Value& value) const {
    const Value named = value.isString() ? m_params.value(value.toString().trimmed()) : Value();
    return named.isArray() || named.isObject() ? named : value;
}

QString numberText(Number value) {
    const bool whole =
        value == std::floor(value) && (fits(Scalar::Long, value) || fits(Scalar::ULong, value));
    return scalarText(whole ? Scalar::Long : Scalar::Double, value);
}

} // namespace kernelscope
