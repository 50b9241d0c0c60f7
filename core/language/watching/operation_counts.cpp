#include "core/language/watching/operation_counts.h"

namespace kernelscope {

namespace {

bool isMadeOfLiterals(const Node& node) {
    return node.constant ||
           (node.kind != Node::Kind::Name && node.kind != Node::Kind::Call && node.isExpression() &&
            std::ranges::all_of(node.children, [](const Node* child) { return isMadeOfLiterals(*child); }));
}

bool isFloatingType(const CType& type) {
    return type.isNumeric() && isFloating(type.scalar);
}

OperationCounts operationsOfCall(const Node& call) {
    static const QMap<QString, int> perLane{{"fma", 2},   {"mad", 2},      {"dot", 2}, {"length", 2},
                                            {"cross", 3}, {"distance", 3}, {"mix", 3}, {"normalize", 3}};
    static const QStringList notArithmetic{"convert_",   "as_",         "is",     "select",     "shuffle",
                                           "signbit",    "bitselect",   "vload",  "vstore",     "atom",
                                           "read_image", "write_image", "printf", "work_group", "sub_group"};
    if (call.declaration || call.children.isEmpty())
        return {1};
    qint64 lanes = 1;
    for (const Node* argument : call.children)
        lanes = std::max(lanes, argument->type->lanes());
    if (std::ranges::any_of(notArithmetic, [&](const QString& start) { return call.name.startsWith(start); }))
        return {call.name.contains("_image") || call.name.startsWith('v') ? 1 : lanes};
    const qint64 count = lanes * perLane.value(QString(call.name).remove("fast_"), 1);
    return {count, isFloatingType(*call.type) ? count : 0};
}

OperationCounts operationsOf(const Node& node) {
    using Kind = Node::Kind;
    static const QStringList arithmetic{"+", "-", "*", "/", "+=", "-=", "*=", "/=", "++", "--"};
    const qint64 lanes = node.type->lanes();
    switch (node.kind) {
    case Kind::Call: return operationsOfCall(node);
    case Kind::Conditional: return {lanes};
    case Kind::Prefix:
        if (node.name.size() == 1)
            return {QString("-~!").contains(node.name) ? lanes : 0};
        [[fallthrough]];
    case Kind::Postfix:
    case Kind::Binary:
    case Kind::Assignment:
        if (node.name == "=" || node.name == ",")
            return {};
        return {lanes, isFloatingType(*node.type) && arithmetic.contains(node.name) ? lanes : 0};
    default: return {};
    }
}

} // namespace

OperationCounts operationsIn(const Node& expression) {
    if (!expression.isExpression() || isMadeOfLiterals(expression))
        return {};
    OperationCounts sum = operationsOf(expression);
    const bool branches =
        expression.kind == Node::Kind::Conditional ||
        (expression.kind == Node::Kind::Binary && (expression.name == "&&" || expression.name == "||"));
    for (const Node* child : branches ? expression.children.first(1) : expression.children) {
        const OperationCounts inner = operationsIn(*child);
        sum.all += inner.all;
        sum.ofFloats += inner.ofFloats;
    }
    return sum;
}

} // namespace kernelscope
