#include "ui/panes/form/value_parts.h"

#include <QJsonArray>
#include <QJsonObject>

namespace kernelscope {
namespace {

bool isPlainScalar(const Type& type) {
    return type.kind == Type::Kind::Numeric && type.count == 1;
}

QList<Field> membersOf(const Type& type) {
    if (type.kind == Type::Kind::Struct || type.kind == Type::Kind::Unknown)
        return type.fields;
    if (type.kind == Type::Kind::List)
        return QList<Field>(type.count, type.fields.first());
    QList<Field> components;
    for (int i = 0; i < type.count; ++i)
        components.append({.name = componentName(i, type.count), .type = Type::numeric(type.scalar)});
    return components;
}

Value memberOf(const Value& value, qsizetype index, const QString& name) {
    if (!value.isObject())
        return value.isArray() ? value[index] : value;
    const Value base = memberOf(value[otherParts], index, name);
    QJsonObject named = value[name].toObject();
    if (!value[name].isObject())
        return value[name].isUndefined() ? base : value[name];
    if (!named.contains(otherParts))
        named.insert(otherParts, base);
    return named;
}

Value takeValue(const Type& type, QList<Value>& parts) {
    if (isPlainScalar(type))
        return parts.takeFirst();
    QJsonObject named;
    QJsonArray ordered;
    for (const Field& member : membersOf(type)) {
        ordered << takeValue(member.type, parts);
        named.insert(member.name, ordered.last());
    }
    return type.kind == Type::Kind::Struct ? Value(named) : Value(ordered);
}

} // namespace

QList<Value> splitValue(const Type& type, const Value& value) {
    if (isPlainScalar(type))
        return {value.isDouble() || value.isString() ? value : Value(0)};
    QList<Value> parts;
    const QList<Field> members = membersOf(type);
    for (qsizetype i = 0; i < members.size(); ++i)
        parts << splitValue(members[i].type, memberOf(value, i, members[i].name));
    return parts;
}

Value joinValue(const Type& type, QList<Value> parts) {
    return takeValue(type, parts);
}

} // namespace kernelscope
