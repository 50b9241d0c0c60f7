#include "core/model/source/argument_use.h"

#include "core/model/source/tokens.h"

namespace kernelscope {

ArgumentUse useOf(const ArgumentInfo& argument, const QStringList& body) {
    if (argument.readOnly || argument.isImage())
        return argument.readOnly ? ArgumentUse::Reads : ArgumentUse::Writes;
    ArgumentUse use = ArgumentUse::Writes;
    for (qsizetype at = body.indexOf(argument.name); at >= 0; at = body.indexOf(argument.name, at + 1)) {
        qsizetype next = at + 1;
        while (body.value(next) == "[" || body.value(next) == "." || body.value(next) == "->")
            next = body[next] == "[" ? closingBracket(body, next) + 1 : next + 2;
        const bool atomic = body.value(at - (body.value(at - 1) == "&" ? 3 : 2)).startsWith("atom");
        const bool counts = body.value(next) == "+" && body.value(next + 1) == "+";
        if (atomic || counts || QStringList{"+=", "-=", "|="}.contains(body.value(next)))
            use = ArgumentUse::Accumulates;
        else if (body.value(next) != "=")
            return ArgumentUse::Reads;
    }
    return use;
}

} // namespace kernelscope
