#include "core/language/watching/function_rewriter.h"

namespace kernelscope {

QString FunctionRewriter::call(const Node& node) {
    if (node.declaration)
        return helperCall(node);
    const BuiltIn builtIn = builtInOf(node);
    switch (builtIn.kind) {
    case BuiltIn::Kind::Memory: return memoryCall(node, builtIn);
    case BuiltIn::Kind::Image: return imageCall(node);
    case BuiltIn::Kind::Barrier: return barrierCall(node);
    case BuiltIn::Kind::Copy: return copyCall(node);
    case BuiltIn::Kind::Wait: return waitCall(node);
    case BuiltIn::Kind::Unknown: m_tables.noteUnwatched(node, "the call of " + node.name); break;
    case BuiltIn::Kind::Plain:
    case BuiltIn::Kind::Collective: break;
    }
    return spliced(node, [this](const Node& argument) { return value(argument); });
}

QString FunctionRewriter::helperCall(const Node& node) {
    const Node& callee = *node.declaration;
    QStringList arguments{code("ks_state")};
    QStringList regions;
    for (qsizetype i = 0; i < node.children.size(); ++i) {
        if (i >= callee.children.size() || !hasRegion(*callee[i].type)) {
            arguments << value(node[i]);
            continue;
        }
        const Pointer passed = pointer(node[i]);
        arguments << passed.text;
        regions << passed.region;
    }
    return (callee.isKernel ? code("ks_called_") : QString()) + node.name + '(' +
           (arguments + regions).join(", ") + ')';
}

/// The arguments are evaluated first, in their order. The call is made only if all its pointers pass.
QString FunctionRewriter::memoryCall(const Node& node, const BuiltIn& builtIn) {
    QString setup;
    QStringList arguments;
    QList<std::pair<Place, int>> places;
    for (qsizetype i = 0; i < node.children.size(); ++i) {
        const auto use = std::ranges::find(builtIn.uses, i, &BuiltIn::PointerUse::argument);
        if (use == builtIn.uses.end()) {
            arguments << (node[i].constant ? m_tree.textOf(node[i]) : temporary());
            if (!node[i].constant)
                setup += code("__auto_type %1 = (%2); ", arguments.last(), value(node[i]));
            continue;
        }
        const Site::Kind kind = (use->mode & Atomically) != 0 ? Site::Kind::Atomic
                                : (use->mode & Writes) != 0   ? Site::Kind::Write
                                                              : Site::Kind::Read;
        const int site = m_tables.site(node[i], kind);
        Place place = placeBehind(node[i], site, use->alignment);
        if (use->step > 0)
            place.address += code(" + (ulong)(%1) * %2", arguments.last(), use->step);
        place.parts = {{0, use->bytes}};
        setup += std::exchange(place.setup, {});
        arguments << '&' + place.lvalue;
        places.append({place, site});
    }
    QString text = node.name + '(' + arguments.join(", ") + ')';
    const bool storesFirstArgument = node.name.startsWith("vstore") && m_settings.memory;
    for (qsizetype i = places.size() - 1; i >= 0; --i)
        text = guarded(places[i].first, places[i].second, builtIn.uses[i].mode, *node.type, text,
                       storesFirstArgument ? bitsOf('(' + arguments[0] + ')', *node[0].type)
                                           : code("ks_own_number(ks_state)"));
    return code("({ %1%2; })", setup, text);
}

QString FunctionRewriter::imageCall(const Node& node) {
    const bool writes = node.name.startsWith("write");
    const bool hasSampler = !writes && node.children.size() == 3 && node[2].type->kind == CType::Kind::Vector;
    const Node& coordinates = node[hasSampler ? 2 : 1];
    if (coordinates.type->kind != CType::Kind::Vector ||
        (writes != (node.children.size() == 3) && !hasSampler)) {
        m_tables.noteUnwatched(node, "this form of " + node.name);
        return spliced(node, [this](const Node& argument) { return value(argument); });
    }
    const Pointer image = pointer(node[0]);
    const Pointer sampler = hasSampler ? pointer(node[1]) : Pointer();
    const bool isSolid = node[0].type->count == 3;
    const QString at = temporary();
    QString setup = code("%1 %2 = (%3); ", numericName(*coordinates.type), at, value(coordinates));
    QStringList arguments{image.text, at};
    if (hasSampler)
        arguments.insert(1, sampler.text);
    if (writes) {
        arguments << temporary();
        setup += code("__auto_type %1 = (%2); ", arguments.last(), value(node[2]));
    }
    const QString size = code(isSolid ? "get_image_dim(%1)" : "(int4)(get_image_dim(%1), 1, 0)", image.text);
    QString pixel =
        isSolid ? at : code("(%1)(%2, 0, 0)", isFloating(coordinates.type->scalar) ? "float4" : "int4", at);
    if (isFloating(coordinates.type->scalar))
        pixel = code("ks_pixel_at(%1, %2, %3)", pixel, size, sampler.region);
    else
        pixel = code("convert_int4(%1)", pixel);
    const int site = m_tables.site(node[0], writes ? Site::Kind::Write : Site::Kind::Read);
    return code(
        "({ %1ks_pixel(ks_state, %2, %3, %4, %5, %6, %7, %8) ? %9; })", setup, site,
        int(writes ? Writes : Reads), image.region, pixel, size,
        hasSampler ? sampler.region + ".bytes" : code("ks_UNCLAMPED"),
        writes && m_settings.memory ? bitsOf(arguments.last(), *node[2].type) : "0",
        code("%1(%2) : (%3)(0)", node.name, arguments.join(", "), writes ? "void" : numericName(*node.type)));
}

QString FunctionRewriter::barrierCall(const Node& node) {
    // Some compilers need the flags as a constant.
    const QString flags = node[0].constant ? m_tree.textOf(node[0]) : temporary();
    const QString setup =
        node[0].constant ? QString() : code("const uint %1 = (%2); ", flags, value(node[0]));
    return code(
        "({ %1ks_barrier(ks_state, %2, %3); %4; })", setup, m_tables.synchronisationSite(node), flags,
        spliced(node, [&](const Node& argument) { return &argument == &node[0] ? flags : value(argument); }));
}

QString FunctionRewriter::copyCall(const Node& node) {
    const int site = m_tables.synchronisationSite(node);
    const QString name = temporary();
    QString text;
    for (int i = 0; i < 2; ++i) {
        const Pointer end = pointer(node[i]);
        const AddressSpace space = node[i].type->targetSpace();
        text += code("__auto_type %1_%2 = (%3); const ulong %1_at%2 = %4; const ks_Region %1_of%2 = "
                     "ks_locate(ks_state, %5, %6, %1_at%2); ",
                     name, i, end.text, addressText(code("%1_%2", name, i), space), end.region, int(space));
    }
    const bool isStrided = node.children.size() == 5;
    const QString count = value(node[2]);
    const QString stride = isStrided ? value(node[3]) : "1";
    text += code("const ulong %1_count = (%2), %1_stride = (%3), %1_event = (%4); ", name, count, stride,
                 value(*node.children.last()));
    if (m_settings.control)
        text += code("ks_agreed(ks_state, %2, ((%1_at0 * 31 + %1_at1) * 31 + %1_count) * 31 + %1_stride); ",
                     name, conditionSite(node, &node, &node));
    // The stride is on the side of global memory.
    const bool gathers = node[0].type->targetSpace() == AddressSpace::Local;
    const QString to = gathers ? "1" : name + "_stride";
    const QString from = gathers ? name + "_stride" : "1";
    return code("({ %1const ks_Copy %2 = {ks_span(%2_of0, %2_at0, %3 * %5), ks_span(%2_of1, %2_at1, %4 * "
                "%5), %2_count, %5, %6}; "
                "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); "
                "for (ulong ks_i = ks_lane(); ks_i < %2_count && ks_copy_element(ks_state, %2, %7, ks_i); "
                "ks_i += ks_state->items) "
                "%2_0[ks_i * %3] = %2_1[ks_i * %4]; "
                "%2_event | ks_start_copy(ks_state, %2); })",
                text, name, to, from, node[0].type->element->bytes, site,
                m_tables.site(node[1], Site::Kind::Read));
}

QString FunctionRewriter::waitCall(const Node& node) {
    const QString count = value(node[0]);
    const Pointer list = pointer(node[1]);
    return code("({ const int %1_count = (%2); __auto_type %1 = (%3); const ks_Region %1_of = "
                "ks_locate(ks_state, %4, ks_PRIVATE, ks_address(%1)); ulong %1_all = 0; "
                "for (int ks_i = 0; ks_i < %1_count && ks_inside(ks_state, %5, %1_of, ks_address(%1 + ks_i) "
                "- %1_of.base, 8); ++ks_i) %1_all |= %1[ks_i]; "
                "ks_wait(ks_state, %1_all); })",
                temporary(), count, list.text, list.region, m_tables.site(node[1], Site::Kind::Read));
}

} // namespace kernelscope
