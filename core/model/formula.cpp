#include "core/model/formula.h"

#include <cmath>

namespace kernelscope {
namespace {

/// Up to here a double holds every whole number.
constexpr double exactInDouble = 0x1p53;

bool isLongInteger(Number value) {
    return std::abs(value) <= 0x1p64L && value == std::floor(value);
}

/// `operation` in double precision, or where that would round a 64-bit integer, in that of Number.
template <class Operation>
Number arithmetic(Number a, Number b, Operation operation) {
    const double result = operation(double(a), double(b));
    if (std::max({std::abs(double(a)), std::abs(double(b)), std::abs(result)}) < exactInDouble ||
        !isLongInteger(a) || !isLongInteger(b))
        return result;
    const Number exact = operation(a, b);
    return std::abs(exact) <= 0x1p64L ? exact : result;
}

/// `operation` on a double where that holds `value`, since rounding a Number is several times slower.
template <class Operation>
Number rounded(Number value, Operation operation) {
    return std::abs(double(value)) < exactInDouble && double(value) == value
               ? Number(operation(double(value)))
               : operation(value);
}

Number roundedUp(Number value) {
    return rounded(value, [](auto x) { return std::ceil(x); });
}

Number roundedDown(Number value) {
    return rounded(value, [](auto x) { return std::floor(x); });
}

/// With `watches`, it also notes whether every step is portable.
template <bool watches>
struct Evaluator {
    using Kind = ExpressionNode::Kind;

    std::span<const Number> values;
    quint64 randomState = 0;
    bool portable = true;
    bool sawNegativeZero = false;

    Number operator()(const ExpressionNode& node) {
        const Number result = node.kind == Kind::Literal ? node.value
                              : node.kind == Kind::Name  ? values[node.name]
                                                         : computed(node);
        if constexpr (watches) {
            portable = portable && std::abs(result) < exactInDouble;
            sawNegativeZero = sawNegativeZero || (result == 0 && std::signbit(result));
        }
        return result;
    }

    Number computed(const ExpressionNode& node) {
        if (node.kind == Kind::Random) {
            randomState += 0x9e3779b97f4a7c15U;
            // 24 bits, so that the value stays below 1 as a float too.
            return double(scramble(randomState) >> 40U) / double(1U << 24U);
        }
        Number result = (*this)(node.operands[0]);
        if (node.kind == Kind::Choice)
            return (*this)(node.operands[result != 0 ? 1 : 2]);
        if (node.operands.size() == 1)
            return unary(node, result);
        for (std::size_t i = 1; i < node.operands.size(); ++i)
            result = binary(node.kind, result, (*this)(node.operands[i]));
        return node.kind == Kind::Average ? binary(Kind::Divide, result, node.operands.size()) : result;
    }

    static Number unary(const ExpressionNode& node, Number a) {
        switch (node.kind) {
        case Kind::Negate: return -a;
        case Kind::Not: return a == 0;
        case Kind::Floor: return roundedDown(a);
        case Kind::Ceil: return roundedUp(a);
        case Kind::Round: return rounded(a, [](auto x) { return std::round(x); });
        case Kind::RoundHalfUp: return isLongInteger(a) ? a : std::floor(double(a) + 0.5);
        case Kind::Abs: return std::abs(a);
        case Kind::Sign: return int(a > 0) - int(a < 0);
        case Kind::Math: return node.math(double(a));
        default: return a;
        }
    }

    static Number binary(Kind kind, Number a, Number b) {
        switch (kind) {
        case Kind::Or: return a != 0 || b != 0;
        case Kind::And: return a != 0 && b != 0;
        case Kind::Less: return a < b;
        case Kind::LessOrEqual: return a <= b;
        case Kind::Greater: return a > b;
        case Kind::GreaterOrEqual: return a >= b;
        case Kind::Equal: return a == b;
        case Kind::NotEqual: return a != b;
        case Kind::Subtract: return arithmetic(a, b, std::minus());
        case Kind::Multiply: return arithmetic(a, b, std::multiplies());
        case Kind::Divide: return arithmetic(a, b, std::divides());
        case Kind::Remainder: return arithmetic(a, b, [](auto x, auto y) { return std::fmod(x, y); });
        case Kind::Power: return arithmetic(a, b, [](auto x, auto y) { return std::pow(x, y); });
        case Kind::RoundUp: return binary(Kind::Multiply, roundedUp(binary(Kind::Divide, a, b)), b);
        case Kind::Min: return std::min(a, b);
        case Kind::Max: return std::max(a, b);
        case Kind::Hypot: return std::hypot(double(a), double(b));
        case Kind::Atan2: return std::atan2(double(a), double(b));
        default: return arithmetic(a, b, std::plus());
        }
    }
};

} // namespace

quint64 scramble(quint64 value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31U);
}

quint64 seedOf(const QString& name) {
    quint64 seed = 1;
    for (const QChar letter : name)
        seed = scramble(seed + letter.unicode());
    return seed;
}

Number Formula::evaluate(std::span<const Number> values, quint64 seed) const {
    return Evaluator<false>{values, seed}(root());
}

bool Formula::isPortable(std::span<const Number> values, bool signedZeros) const {
    Evaluator<true> evaluator{values};
    evaluator(root());
    // A lone number or name is only copied.
    return (evaluator.portable && !(signedZeros && evaluator.sawNegativeZero)) || root().operands.empty();
}

} // namespace kernelscope
