#include "core/model/tolerance.h"

#include <array>
#include <cmath>
#include <cstring>
#include <mutex>

namespace kernelscope {
namespace {

/// Neighbouring values of `scalar` get neighbouring numbers, and both zeros get 0.
Number ordinalIn(Scalar scalar, Number value) {
    if (!isFloating(scalar))
        return value;
    std::array<std::byte, 8> bits{};
    storeScalar(scalar, std::abs(value), bits.data());
    const Number magnitude = loadScalar(scalar == Scalar::Half    ? Scalar::UShort
                                        : scalar == Scalar::Float ? Scalar::UInt
                                                                  : Scalar::ULong,
                                        bits.data());
    return value < 0 ? -magnitude : magnitude;
}

constexpr qint64 comparedAtOnce = 256;

/// Marks the elements of a block in which `leaf` is off by too much.
void markMismatches(const Array& actual, const Array& expected, const Leaf& leaf, qint64 first,
                    const Tolerance& tolerance, std::span<bool> wrong) {
    std::array<double, comparedAtOnce> have{};
    std::array<double, comparedAtOnce> want{};
    loadDoubles(leaf.scalar, actual.element(first) + leaf.offset, actual.type.bytes,
                std::span(have).first(wrong.size()));
    loadDoubles(leaf.scalar, expected.element(first) + leaf.offset, actual.type.bytes,
                std::span(want).first(wrong.size()));
    // Doubles settle what is clearly inside. Whatever is near the limit gets the exact test.
    constexpr double margin = 1 - 1e-9;
    const double scaled = double(tolerance.scaled) * margin;
    const double atol = double(tolerance.atol) * margin;
    // A step is never smaller than this share of the value.
    const double step = leaf.scalar == Scalar::Float ? 0x1p-25 : leaf.scalar == Scalar::Double ? 0x1p-54 : 0;
    const double rtol = double(tolerance.rtol) * margin;
    const double relative = std::max(scaled, std::min(double(std::floor(tolerance.ulp)), 1e6) * step);
    for (std::size_t i = 0; i < wrong.size(); ++i) {
        const double off = std::abs(have[i] - want[i]);
        const double size = std::abs(want[i]);
        if (off == 0 || off < std::max(std::max(scaled, relative * size), atol + rtol * size))
            continue;
        const qint64 index = first + qint64(i);
        wrong[i] =
            wrong[i] || !tolerance.allows(actual.at(index, leaf), expected.at(index, leaf), leaf.scalar);
    }
}

} // namespace

bool Tolerance::allows(Number actual, Number expected, Scalar scalar) const {
    if (!std::isfinite(actual) || !std::isfinite(expected))
        return actual == expected || (std::isnan(actual) && std::isnan(expected));
    const Number off = std::abs(actual - expected);
    return off <= scaled * std::max<Number>(1, std::abs(expected)) ||
           off <= atol + rtol * std::abs(expected) ||
           (ulp > 0 && std::abs(ordinalIn(scalar, actual) - ordinalIn(scalar, expected)) <= ulp);
}

Mismatches mismatchesOf(const Array& actual, const Array& expected, const QList<Leaf>& leaves,
                        const Tolerance& tolerance, const Checkpoint& checkpoint) {
    std::mutex mutex;
    Mismatches all;
    forEachChunk(actual.count(), checkpoint, [&](qint64 begin, qint64 end) {
        Mismatches found;
        for (qint64 first = begin; first < end; first += comparedAtOnce) {
            const qint64 size = std::min(comparedAtOnce, end - first);
            if (std::memcmp(actual.element(first), expected.element(first), size * actual.type.bytes) == 0)
                continue;
            std::array<bool, comparedAtOnce> wrong{};
            for (const Leaf& leaf : leaves)
                markMismatches(actual, expected, leaf, first, tolerance, std::span(wrong).first(size));
            const qint64 count = std::ranges::count(wrong, true);
            if (count > 0 && found.count == 0)
                found.first = first + (std::ranges::find(wrong, true) - wrong.begin());
            found.count += count;
        }
        const std::lock_guard lock(mutex);
        if (found.count > 0 && (all.count == 0 || found.first < all.first))
            all.first = found.first;
        all.count += found.count;
    });
    return all;
}

} // namespace kernelscope
