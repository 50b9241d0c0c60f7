#pragma once

#include <QtGlobal>

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace kernelscope::guessing {

/// A sum of products of numbered symbols, with whole coefficients. A plain value.
class Polynomial {
public:
    /// Symbols in ascending order, each as often as its power. Empty for the constant term.
    using Factors = std::vector<int>;

    Polynomial(qint64 constant = 0) { add({}, constant); }
    static Polynomial term(Factors factors, qint64 coefficient = 1);

    /// False once it has grown too large to follow, as in a hash. Like NaN, that spreads to every result.
    bool isValid() const { return m_valid; }
    const std::map<Factors, qint64>& terms() const { return m_terms; }
    qint64 constantTerm() const;
    bool isConstant() const { return m_valid && *this == constantTerm(); }
    /// The symbol, if it is nothing but one.
    std::optional<int> asSymbol() const;
    /// Each once, in ascending order.
    std::vector<int> symbols() const;
    bool has(int symbol) const;

    /// The terms that `keeps` accepts.
    Polynomial where(const std::function<bool(const Factors&, qint64 coefficient)>& keeps) const;
    Polynomial positiveTerms() const;
    /// The quotient of the terms that `divisor` divides, and the other terms. A divisor of several terms
    /// divides only itself.
    std::pair<Polynomial, Polynomial> dividedBy(const Polynomial& divisor) const;
    Polynomial coefficientOf(int symbol) const { return dividedBy(term({symbol})).first; }
    Polynomial replaced(int symbol, const Polynomial& by) const;

    friend Polynomial operator+(Polynomial a, const Polynomial& b);
    friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
    friend Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + b * -1; }
    bool operator==(const Polynomial&) const = default;

private:
    void add(const Factors& factors, qint64 coefficient);

    std::map<Factors, qint64> m_terms;
    bool m_valid = true;
};

} // namespace kernelscope::guessing
