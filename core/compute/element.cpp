#include "element.h"

#include <bit>

namespace kernelscope::detail {

QString ElementType::name() const {
    if (!isNumeric())
        return kind == Bytes ? QString("bytes") : QString("a struct of %1 bytes").arg(size);
    constexpr const char* names[][4] = {{"char", "short", "int", "long"},
                                        {"uchar", "ushort", "uint", "ulong"},
                                        {"", "half", "float", "double"}};
    const QString scalar = names[kind][std::countr_zero(size / storedLanes(lanes))];
    return lanes == 1 ? scalar : scalar + QString::number(lanes);
}

const std::vector<ElementType>& ElementType::builtIns() {
    static const auto all = [] {
        std::vector<ElementType> types;
        for (const int lanes : {1, 2, 3, 4, 8, 16})
            for (const Kind kind : {Signed, Unsigned, Floating})
                for (std::size_t size = kind == Floating ? 2 : 1; size <= 8; size *= 2)
                    types.push_back({kind, size * storedLanes(lanes), lanes});
        return types;
    }();
    return all;
}

std::optional<ElementType> ElementType::builtIn(const QString& name) {
    for (const ElementType& type : builtIns())
        if (type.name() == name)
            return type;
    return std::nullopt;
}

} // namespace kernelscope::detail
