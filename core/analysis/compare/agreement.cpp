#include "core/analysis/compare/agreement.h"

#include <cmath>
#include <set>

namespace kernelscope {
namespace {

/// The different sizes in a field, smallest first. A marker such as FLT_MAX counts once, however often it
/// stands.
QList<Number> sampledSizes(const Array& array, const Leaf& leaf) {
    constexpr qint64 samples = 4096;
    std::set<Number> sizes;
    for (qint64 i = 0, count = array.count(); i < count; i += count / samples | 1)
        if (const Number value = array.at(i, leaf); std::isfinite(value))
            sizes.insert(std::abs(value));
    return {sizes.begin(), sizes.end()};
}

/// The typical size is a median, which outliers cannot move. Each side of a wide gap has its own.
std::map<Number, Number> scalesOf(const QList<Number>& sizes) {
    // Sums that cancel come evenly close to zero. Their fifth size is 16 times the fourth with a chance of
    // 1 in 16^4, and later gaps are rarer still.
    constexpr qsizetype fewestBelowGap = 4;
    constexpr Number gap = 16;
    // The sample may lack the largest of the small sizes.
    constexpr Number margin = 4;
    qsizetype first = 0;
    const auto medianUpTo = [&](qsizetype end) { return sizes.value((first + end - 1) / 2); };
    std::map<Number, Number> scales;
    for (qsizetype end = fewestBelowGap + sizes.count(0); end < sizes.size(); ++end) {
        if (end - first >= fewestBelowGap && sizes[end] > gap * sizes[end - 1]) {
            scales[margin * sizes[end - 1]] = medianUpTo(end);
            first = end;
        }
    }
    scales[INFINITY] = medianUpTo(sizes.size());
    return scales;
}

} // namespace

bool areSameValue(Number a, Number b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

bool Agreement::holdsAt(const Array& other, qint64 index) {
    for (qsizetype k = 0; k < m_leaves.size(); ++k) {
        const Leaf& leaf = m_leaves.at(k);
        const Number expected = m_reference.at(index, leaf);
        const Number actual = other.at(index, leaf);
        if (areSameValue(expected, actual))
            continue;
        if (!isFloating(leaf.scalar) || !std::isfinite(expected) || !std::isfinite(actual))
            return false;
        const Number tolerance = leaf.scalar == Scalar::Half ? 1e-2 : 1e-4;
        const Number error = std::abs(expected - actual);
        if (error > tolerance * std::abs(expected) && error > tolerance * typicalSize(k, std::abs(expected)))
            return false;
    }
    return true;
}

Number Agreement::typicalSize(qsizetype leaf, Number size) {
    if (!m_scales.contains(leaf))
        m_scales[leaf] = scalesOf(sampledSizes(m_reference, m_leaves.at(leaf)));
    return m_scales[leaf].lower_bound(size)->second;
}

} // namespace kernelscope
