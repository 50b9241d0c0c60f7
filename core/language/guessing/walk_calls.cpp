// The members of KernelWalk that follow calls.
#include "core/language/guessing/kernel_walk.h"

namespace kernelscope::guessing {

KernelWalk::Known KernelWalk::helperCall(const Node& call, const QList<Known>& arguments) {
    constexpr int deepest = 8;
    const Node& helper = *call.declaration;
    if (!helper.body() || m_returned.size() >= deepest) {
        m_seen.isComplete = false;
        return {};
    }
    const State before = m_state;
    for (qsizetype i = 0; i < std::min(arguments.size(), helper.children.size() - 1); ++i)
        if (helper[i].type->isInteger() || helper[i].type->isAddress())
            m_state.variables[helper[i].number] = arguments[i];
    m_returned.append(Alternatives());
    execute(*helper.body());
    m_state = before;
    const Alternatives returned = m_returned.takeLast();
    return call.type->isInteger() || call.type->isAddress() ? oneOf(returned) : Known();
}

KernelWalk::Known KernelWalk::builtInCall(const Node& call, const QList<Known>& arguments) {
    if (const std::optional<Polynomial> answer = launchQuery(call, arguments))
        return {answer};
    if (std::ranges::any_of(arguments, [](const Known& argument) { return !argument.targets.isEmpty(); }))
        return memoryCall(call, arguments);
    if (!call.type->isInteger() || arguments.isEmpty())
        return {};
    const QString& name = call.name;
    if (name.startsWith("convert_"))
        return arguments[0];
    if (call.type->kind != CType::Kind::Scalar)
        return {};
    const Polynomial a = numberOf(arguments[0]);
    const Polynomial b = numberOf(arguments.value(1));
    const Polynomial c = numberOf(arguments.value(2));
    if (name == "mul24" || name == "mad24")
        return {name == "mul24" ? a * b : a * b + c};
    if (name == "min" || name == "clamp")
        return {least(a, name == "min" ? b : c)};
    if (name == "max" && !m_symbols.varies(a + b))
        return {m_symbols.function(Symbol::Kind::Greatest, a, b)};
    if (name == "max" || name == "select")
        return oneOf({{{a}, m_state.facts}, {{b}, m_state.facts}});
    if (name == "abs")
        return oneOf({{{a}, m_state.facts}, {{0 - a}, m_state.facts}});
    return {};
}

std::optional<Polynomial> KernelWalk::launchQuery(const Node& call, const QList<Known>& arguments) {
    using Launch = Symbol::Kind;
    static const QMap<QString, Launch> queries{
        {"get_global_id", Launch::GlobalId},   {"get_local_id", Launch::LocalId},
        {"get_group_id", Launch::GroupId},     {"get_global_size", Launch::GlobalSize},
        {"get_local_size", Launch::LocalSize}, {"get_enqueued_local_size", Launch::LocalSize},
        {"get_num_groups", Launch::GroupCount}};
    if (call.name == "get_global_offset")
        return 0;
    if (call.name == "get_global_linear_id" || call.name == "get_local_linear_id") {
        const bool isGlobal = call.name == "get_global_linear_id";
        const Launch id = isGlobal ? Launch::GlobalId : Launch::LocalId;
        m_seen.idsUsed << id;
        Polynomial linear;
        for (int dimension = 2; dimension >= 0; --dimension)
            linear =
                linear * m_symbols.ofLaunch(isGlobal ? Launch::GlobalSize : Launch::LocalSize, dimension) +
                m_symbols.ofLaunch(id, dimension);
        return linear;
    }
    if (!queries.contains(call.name))
        return std::nullopt;
    m_seen.idsUsed << queries[call.name];
    const Polynomial dimension = numberOf(arguments.value(0));
    if (!dimension.isConstant() || dimension.constantTerm() < 0 || dimension.constantTerm() > 2)
        return m_symbols.add({});
    return m_symbols.ofLaunch(queries[call.name], int(dimension.constantTerm()));
}

KernelWalk::Known KernelWalk::memoryCall(const Node& call, const QList<Known>& arguments) {
    const QString& name = call.name;
    for (qsizetype i = 0; i < arguments.size(); ++i) {
        if (!call[i].type->isAddress() || name == "prefetch" || name == "printf")
            continue;
        const qint64 each = call[i].type->element->bytes;
        Known address = arguments[i];
        if ((name.startsWith("vload") || name.startsWith("vstore")) && i > 0) {
            const bool loads = name.startsWith("vload");
            const qint64 bytes = each * (loads ? call.type : call[0].type)->lanes();
            address.number = numberOf(address) + numberOf(arguments[i - 1]) * bytes;
            touch(address, bytes, loads ? Mode::Read : Mode::Write);
        } else if (name.startsWith("async_work_group_") && arguments.size() > 3) {
            const bool strides = arguments.size() > 4 && call[i].type->targetSpace() != AddressSpace::Local;
            const Polynomial last = (numberOf(arguments[2]) - 1) * (strides ? numberOf(arguments[3]) : 1);
            touch(address, (last + 1) * each, i == 0 ? Mode::Write : Mode::Read);
        } else {
            touch(address, each, name.startsWith("atom") ? Mode::Atomic : Mode::Write);
        }
    }
    if (name.startsWith("atom") && name.contains("_min"))
        m_seen.minima << arguments[0].targets.value(0, -1);
    if (name.startsWith("to_"))
        return arguments[0];
    // A counter that hands out places gives one to each work-item.
    if (name.endsWith("_inc") || (name.contains("_add") && arguments.value(1).number == 1)) {
        Polynomial items = 1;
        for (int dimension = 0; dimension < 3; ++dimension)
            items = items * m_symbols.ofLaunch(Symbol::Kind::GlobalSize, dimension);
        return {m_rounds.isEmpty() ? m_symbols.atMost({items - 1}) : m_symbols.add({})};
    }
    return {};
}

Polynomial KernelWalk::least(const Polynomial& a, const Polynomial& b) {
    if (!m_symbols.varies(a) && !m_symbols.varies(b))
        return m_symbols.function(Symbol::Kind::Least, a, b);
    m_seen.guards << (m_symbols.varies(b) ? b - a : a - b);
    return m_symbols.atMost({a, b});
}

} // namespace kernelscope::guessing
