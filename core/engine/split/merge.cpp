#include "core/engine/split/merge.h"

#include <algorithm>
#include <cstring>

namespace kernelscope {
namespace {

bool differ(const Array& a, const Array& b, qint64 first, qint64 count) {
    return std::memcmp(a.element(first), b.element(first), count * a.type.bytes) != 0;
}

} // namespace

bool mergeChanges(const Array& before, const Array& copy, const Array& merged) {
    constexpr qint64 stretch = 512;
    for (qint64 first = 0, end = before.count(); first < end; first += stretch) {
        const qint64 count = std::min(stretch, end - first);
        if (!differ(copy, before, first, count))
            continue;
        if (!differ(merged, before, first, count)) {
            std::memcpy(merged.element(first), copy.element(first), count * before.type.bytes);
            continue;
        }
        for (qint64 i = first; i < first + count; ++i) {
            if (!differ(copy, before, i, 1))
                continue;
            if (differ(merged, before, i, 1))
                return false;
            std::memcpy(merged.element(i), copy.element(i), before.type.bytes);
        }
    }
    return true;
}

bool changesLieWithin(const Array& before, const Array& copy, QList<Lease> slices) {
    slices.append({before.count(), 0});
    std::ranges::sort(slices, {}, &Lease::first);
    qint64 from = 0;
    for (const auto& [first, count] : std::as_const(slices)) {
        if (first > from && differ(copy, before, from, first - from))
            return false;
        from = std::max(from, first + count);
    }
    return true;
}

} // namespace kernelscope
