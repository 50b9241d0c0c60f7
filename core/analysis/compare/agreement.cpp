#include "core/analysis/compare/agreement.h"

#include <cmath>
#include <set>

namespace kernelscope {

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
        if (error > tolerance * std::abs(expected) && error > tolerance * typicalSize(k))
            return false;
    }
    return true;
}

/// The median of the different sizes. An outlier cannot move a median, and a marker such as FLT_MAX counts
/// once, however often it stands.
Number Agreement::typicalSize(qsizetype leaf) {
    constexpr qint64 samples = 4096;
    if (const auto known = m_typicalSizes.constFind(leaf); known != m_typicalSizes.cend())
        return *known;
    std::set<Number> sizes;
    for (qint64 i = 0, count = m_reference.count(); i < count; i += count / samples | 1)
        if (const Number value = m_reference.at(i, m_leaves.at(leaf)); std::isfinite(value))
            sizes.insert(std::abs(value));
    return m_typicalSizes[leaf] = sizes.empty() ? 0 : *std::next(sizes.begin(), (std::ssize(sizes) - 1) / 2);
}

} // namespace kernelscope
