#include "core/language/reader/program_variables.h"

namespace kernelscope {
namespace {

/// Whether a use of a variable only takes the value of it, or of a part of it.
bool isOnlyRead(const Node& name) {
    using Kind = Node::Kind;
    const Node* place = &name;
    const auto selectsPart = [&](const Node& user) {
        return (user.kind == Kind::Subscript || user.kind == Kind::Member || user.kind == Kind::Swizzle) &&
               user[0].contains(*place) && place->type->kind != CType::Kind::Pointer;
    };
    while (selectsPart(*place->user()))
        place = place->user();
    const Node& user = *place->user();
    const bool changes = user.kind == Kind::Assignment
                             ? user[0].contains(*place)
                             : (user.kind == Kind::Prefix || user.kind == Kind::Postfix) &&
                                   (user.name == "++" || user.name == "--" || user.name == "&");
    return !changes && place->type->kind != CType::Kind::Array;
}

} // namespace

QSet<const Node*> changeableVariables(const SyntaxTree& tree) {
    QSet<const Node*> variables;
    for (const Node* declaration : tree.declarations) {
        declaration->forEach([&](const Node& node) {
            const Node* variable = node.kind == Node::Kind::Name ? node.declaration : nullptr;
            if (variable && variable->isStatic && !variable->type->isConst &&
                variable->type->space == AddressSpace::Global && !isOnlyRead(node))
                variables << variable;
        });
    }
    return variables;
}

} // namespace kernelscope
