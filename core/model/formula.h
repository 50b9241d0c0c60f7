#pragma once

#include "core/model/expression_tree.h"

#include <span>

namespace kernelscope {

/// An expression that has been read and can be computed. Any thread may use it.
///
/// Arithmetic is in double precision, except that whole numbers stay exact up to 2^64.
class Formula {
public:
    /// `place` says where the text stands, for errors.
    Formula(const Expression& text, const QString& place) : m_tree(parseExpression(text, place)) {}

    const ExpressionNode& root() const { return m_tree.root; }
    const QStringList& names() const { return m_tree.names; }
    bool isRandom() const { return m_tree.isRandom; }

    /// `values` has a number for each of names(). The results of random() depend on `seed` alone.
    Number evaluate(std::span<const Number> values, quint64 seed = 0) const;

    /// Whether a C++ or Python translation gets the same result. It may not where a step gives NaN, an
    /// infinity or a number past 2^53. With `signedZeros`, the -0 that their integers lack counts too.
    bool isPortable(std::span<const Number> values, bool signedZeros) const;

private:
    ExpressionTree m_tree;
};

/// Spreads the bits of `value` evenly. The same on every machine and in every release.
quint64 scramble(quint64 value);
quint64 seedOf(const QString& name);

} // namespace kernelscope
