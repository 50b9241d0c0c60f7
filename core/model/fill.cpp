#include "core/model/fill.h"

#include "core/model/input_limits.h"
#include "core/model/wording.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>
#include <cstring>

namespace kernelscope {
namespace {

/// The components, elements or fields of a type; none for a scalar.
QList<Field> partsOf(const Type& type) {
    if (type.kind == Type::Kind::Struct)
        return type.fields;
    QList<Field> parts;
    if (type.kind == Type::Kind::List)
        for (int i = 0; i < type.count; ++i)
            parts.append({QString::number(i), i * type.fields[0].type.bytes, type.fields[0].type});
    else if (type.count > 1)
        for (int i = 0; i < type.count; ++i)
            parts.append({componentName(i, type.count), qint64(i) * scalarBytes(type.scalar),
                          Type::numeric(type.scalar)});
    return parts;
}

void collectLeafValues(const Field& at, const Value& given, const Scope& scope, const QString& place,
                       QMap<qint64, LeafValue>& found, int depth) {
    const Value value = scope.resolved(given);
    if (value.isNull() || value.isUndefined())
        return;
    if (!value.isArray() && !value.isObject()) {
        for (Leaf leaf : at.type.leaves()) {
            leaf.offset += at.offset;
            found.insert(leaf.offset, {leaf, expressionOf(value)});
        }
        return;
    }
    const QList<Field> parts = partsOf(at.type);
    QStringList names;
    for (const Field& part : parts)
        names << part.name;
    if (parts.isEmpty() || (value.isArray() && value.toArray().size() != parts.size()))
        refuse(QString("%1: %2 takes %3, and '%4' is given.%5")
                   .arg(place, at.type.name, countText(std::max<qint64>(1, parts.size()), "value"),
                        valueText(value), parts.isEmpty() ? " The decimal sign is a point." : ""));
    for (const QString& key : value.toObject().keys())
        if (!names.contains(key) && key != otherParts)
            refuse(QString("%1: %2 has no '%3'.").arg(place, at.type.name, key) + suggestion(key, names));
    if (depth > 4 * limits::nesting)
        refuse(QString("%1: the value refers to itself.").arg(place));
    collectLeafValues(at, value[otherParts], scope, place, found, depth + 1);
    for (qsizetype i = 0; i < parts.size(); ++i)
        collectLeafValues({{}, at.offset + parts[i].offset, parts[i].type},
                          value.isArray() ? value[i] : value[names[i]], scope, place, found, depth + 1);
}

[[noreturn]] void refuseRange(const QString& place, Scalar scalar, Number value) {
    const Number span = std::ldexp(Number(1), 8 * scalarBytes(scalar));
    const Number lowest = isSigned(scalar) ? -span / 2 : 0;
    refuse(QString("%1: %2 does not fit in %3, which holds %4 to %5.")
               .arg(place, numberText(value), scalarName(scalar), numberText(lowest),
                    numberText(lowest + span - 1)));
}

void storeLeaf(const Leaf& leaf, Number value, QByteArray& element, const QString& place) {
    if (!fits(leaf.scalar, value))
        refuseRange(place, leaf.scalar, value);
    storeScalar(leaf.scalar, value, reinterpret_cast<std::byte*>(element.data()) + leaf.offset);
}

} // namespace

QList<LeafValue> leafValues(const Type& type, const Value& value, const Scope& scope, const QString& place) {
    QMap<qint64, LeafValue> byOffset;
    collectLeafValues({{}, 0, type}, value, scope, place, byOffset, 0);
    return byOffset.values();
}

QByteArray encodeValue(const Type& type, const Value& value, Scope& scope, const QString& place) {
    QByteArray bytes(type.bytes, 0);
    for (const auto& [leaf, text] : leafValues(type, value, scope, place)) {
        const Number number = scope.evaluate(text, place);
        if (!isFloating(leaf.scalar) && number != std::floor(number))
            refuse(QString("%1: %2 is not a whole number, and the type is %3.")
                       .arg(place, numberText(number), scalarName(leaf.scalar)));
        storeLeaf(leaf, number, bytes, place);
    }
    return bytes;
}

Fill::Fill(const QString& buffer, const Type& type, const Value& value, Scope& scope, const QString& place)
    : m_type(type), m_place(place), m_element(type.bytes, 0) {
    const QStringList indices{"i", "x", "y", "z"};
    QHash<Expression, std::shared_ptr<Formula>> formulas;
    for (const auto& [leaf, text] : leafValues(type, value, scope, place)) {
        bool literal = false;
        text.toDouble(&literal);
        auto& formula = formulas[text];
        if (!literal && !formula)
            formula = std::make_shared<Formula>(text, place);
        Varying varying{leaf, formula, scramble(seedOf(buffer) + quint64(leaf.offset)), {}};
        for (const QString& index : indices)
            varying.indexPlaces << (literal ? -1 : formula->names().indexOf(index));
        if (literal || (!formula->isRandom() && varying.indexPlaces.count(-1) == indices.size())) {
            storeLeaf(leaf, scope.evaluate(text, place), m_element, place);
            continue;
        }
        m_fingerprint += QString("%1:%2;").arg(leaf.offset).arg(text);
        varying.values.resize(formula->names().size());
        for (qsizetype i = 0; i < formula->names().size(); ++i) {
            if (varying.indexPlaces.contains(i))
                continue;
            varying.values[i] = scope.evaluate(formula->names()[i], place);
            m_fingerprint += numberText(varying.values[i]) + ';';
        }
        m_varying << varying;
    }
    m_fingerprint += m_element.toHex();
}

template <class Visit>
void Fill::visitVarying(const Shape& shape, const Checkpoint& checkpoint, Visit visit) const {
    std::vector<Varying> all(m_varying.begin(), m_varying.end());
    const qint64 count = all.empty() ? 0 : elementCount(shape);
    const qint64 width = shape.value(0, 1);
    const qint64 height = shape.value(1, 1);
    std::array<qint64, 4> index{};
    auto& [element, x, y, z] = index;
    for (qint64 i = 0; i < count; element = ++i) {
        if (checkpoint && i % elementsBetweenCheckpoints == 0)
            checkpoint();
        for (Varying& varying : all) {
            for (std::size_t axis = 0; axis < index.size(); ++axis)
                if (const qsizetype place = varying.indexPlaces.at(axis); place >= 0)
                    varying.values[place] = index[axis];
            visit(i, varying);
        }
        if (++x == width) {
            x = 0;
            y = (y + 1) % height;
            z += y == 0 ? 1 : 0;
        }
    }
}

Array Fill::toArray(const Shape& shape, const Checkpoint& checkpoint) const {
    Array array = Array::zeros(m_type, shape);
    if (m_element.count('\0') < m_element.size())
        for (qint64 i = 0, count = array.count(); i < count; ++i)
            std::memcpy(array.element(i), m_element.constData(), m_type.bytes);
    visitVarying(shape, checkpoint, [&](qint64 i, const Varying& varying) {
        const Number value = varying.formula->evaluate(varying.values, scramble(varying.seed + quint64(i)));
        if (!fits(varying.leaf.scalar, value))
            refuseRange(QString("%1 at i = %2").arg(m_place).arg(i), varying.leaf.scalar, value);
        storeScalar(varying.leaf.scalar, value, array.element(i) + varying.leaf.offset);
    });
    return array;
}

bool Fill::isPortable(const Shape& shape) const {
    bool portable = true;
    visitVarying(shape, {}, [&](qint64 /*i*/, const Varying& varying) {
        portable = portable && varying.formula->isPortable(varying.values, isFloating(varying.leaf.scalar));
    });
    return portable;
}

} // namespace kernelscope
