#include "core/language/guessing/polynomial.h"

#include <algorithm>

namespace kernelscope::guessing {

Polynomial Polynomial::term(Factors factors, qint64 coefficient) {
    std::ranges::sort(factors);
    Polynomial made;
    made.add(factors, coefficient);
    return made;
}

void Polynomial::add(const Factors& factors, qint64 coefficient) {
    constexpr qint64 largest = qint64(1) << 40;
    constexpr std::size_t mostTerms = 40;
    constexpr std::size_t mostFactors = 8;
    m_valid = m_valid && -largest < coefficient && coefficient < largest && factors.size() <= mostFactors &&
              m_terms.size() < mostTerms;
    if (!m_valid) {
        m_terms.clear();
        return;
    }
    m_terms[factors] += coefficient;
    if (m_terms[factors] == 0)
        m_terms.erase(factors);
}

qint64 Polynomial::constantTerm() const {
    const auto found = m_terms.find({});
    return found == m_terms.end() ? 0 : found->second;
}

std::optional<int> Polynomial::asSymbol() const {
    if (m_terms.size() != 1 || m_terms.begin()->first.size() != 1 || m_terms.begin()->second != 1)
        return std::nullopt;
    return m_terms.begin()->first[0];
}

std::vector<int> Polynomial::symbols() const {
    std::vector<int> all;
    for (const auto& [factors, coefficient] : m_terms)
        all.insert(all.end(), factors.begin(), factors.end());
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

bool Polynomial::has(int symbol) const {
    return std::ranges::any_of(
        m_terms, [&](const auto& term) { return std::ranges::binary_search(term.first, symbol); });
}

Polynomial Polynomial::where(const std::function<bool(const Factors&, qint64)>& keeps) const {
    Polynomial kept = *this;
    std::erase_if(kept.m_terms, [&](const auto& term) { return !keeps(term.first, term.second); });
    return kept;
}

Polynomial Polynomial::positiveTerms() const {
    return where([](const Factors&, qint64 coefficient) { return coefficient > 0; });
}

std::pair<Polynomial, Polynomial> Polynomial::dividedBy(const Polynomial& divisor) const {
    if (!m_valid || divisor.m_terms.size() != 1)
        return m_valid && *this == divisor ? std::pair(Polynomial(1), Polynomial())
                                           : std::pair(Polynomial(), *this);
    const auto& [shared, unit] = *divisor.m_terms.begin();
    std::pair<Polynomial, Polynomial> parts;
    for (const auto& [factors, coefficient] : m_terms) {
        if (coefficient % unit != 0 || !std::ranges::includes(factors, shared)) {
            parts.second.add(factors, coefficient);
            continue;
        }
        Factors others;
        std::ranges::set_difference(factors, shared, std::back_inserter(others));
        parts.first.add(others, coefficient / unit);
    }
    return parts;
}

Polynomial Polynomial::replaced(int symbol, const Polynomial& by) const {
    if (!has(symbol))
        return *this;
    const auto [coefficient, rest] = dividedBy(term({symbol}));
    return coefficient.replaced(symbol, by) * by + rest;
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
    if (!b.m_valid)
        return b;
    for (const auto& [factors, coefficient] : b.m_terms)
        a.add(factors, coefficient);
    return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
    if (!a.m_valid || !b.m_valid)
        return a.m_valid ? b : a;
    Polynomial product;
    for (const auto& [left, x] : a.m_terms) {
        for (const auto& [right, y] : b.m_terms) {
            Polynomial::Factors factors;
            std::ranges::merge(left, right, std::back_inserter(factors));
            qint64 coefficient = 0;
            product.m_valid = product.m_valid && !__builtin_mul_overflow(x, y, &coefficient);
            product.add(factors, coefficient);
        }
    }
    return product;
}

} // namespace kernelscope::guessing
