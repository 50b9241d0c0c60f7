#include "core/engine/checks.h"

#include "core/model/files/array_file.h"
#include "core/model/wording.h"

#include <cmath>

namespace kernelscope {
namespace {

bool agrees(Number actual, Number expected, Number tolerance) {
    if (!std::isfinite(actual) || !std::isfinite(expected))
        return actual == expected || (std::isnan(actual) && std::isnan(expected));
    return std::abs(actual - expected) <= tolerance * std::max<Number>(1, std::abs(expected));
}

} // namespace

ReductionResult reduce(const Reduction& reduction, const Array& array, const Checkpoint& checkpoint) {
    const QList<Leaf> leaves = array.type.leaves();
    Number result = reduction.op == Reduce::Sum ? 0 : array.at(0, leaves[0]);
    Scalar scalar = leaves[0].scalar;
    for (qint64 i = 0, count = array.count(); i < count; ++i) {
        if (checkpoint && i % elementsBetweenCheckpoints == 0)
            checkpoint();
        for (const Leaf& leaf : leaves) {
            const Number value = array.at(i, leaf);
            if (reduction.op == Reduce::Sum) {
                result += value;
            } else if (std::isnan(value) || (reduction.op == Reduce::Min ? value < result : value > result)) {
                result = value;
                scalar = leaf.scalar;
            }
        }
    }
    if (reduction.op == Reduce::Sum) {
        scalar = std::ranges::max(leaves, {}, &Leaf::scalar).scalar;
        // A sum that is whole is exact, however many digits its type has.
        if (holdsExactly(Scalar::Long, result) || holdsExactly(Scalar::ULong, result))
            scalar = Scalar::Long;
        else if (scalar == Scalar::Half)
            scalar = Scalar::Float;
        if (scalar != Scalar::Long && (!isFloating(scalar) || !std::isfinite(nearestIn(scalar, result))))
            scalar = Scalar::Double;
    }
    return {reduction.name, result, scalarText(scalar, result), scalar};
}

CheckResult runCheck(const Job& job, const Check& check, const Array& actual, Scope& scope,
                     const Checkpoint& checkpoint) {
    const QString place = QString("The check of '%1'").arg(check.buffer);
    const Number tolerance = check.tolerance.isEmpty() ? 0 : scope.evaluate(check.tolerance, place);
    CheckResult result{.buffer = check.buffer};
    if (check.reduce != Reduce::None) {
        const ReductionResult figure = reduce({.op = check.reduce}, actual, checkpoint);
        const Number expected = scope.evaluate(expressionOf(check.equals), place);
        // A buffer of floats cannot hold 0.1, only the float nearest to it.
        const bool right = agrees(figure.value, expected, tolerance) ||
                           (isFloating(figure.scalar) && std::isfinite(figure.value) &&
                            nearestIn(figure.scalar, figure.value) == nearestIn(figure.scalar, expected));
        result.mismatches = right ? 0 : 1;
        result.actual = figure.text;
        result.expected = numberText(expected);
        return result;
    }

    QList<Leaf> leaves;
    if (check.file.isEmpty()) {
        result.reference =
            Fill(check.buffer, actual.type, check.equals, scope, place).toArray(actual.shape, checkpoint);
        for (const LeafValue& given : leafValues(actual.type, check.equals, scope, place))
            leaves << given.leaf;
    } else {
        const LoadedArray loaded = loadArray(job.path(check.file), actual.type, {}, check.buffer);
        result.reference = loaded.array;
        result.note = loaded.note;
        requireSameSize(result.reference.shape, actual.shape, check.file, check.buffer);
        result.reference.shape = actual.shape;
        leaves = actual.type.leaves();
    }
    for (qint64 i = 0, count = actual.count(); i < count; ++i) {
        if (checkpoint && i % elementsBetweenCheckpoints == 0)
            checkpoint();
        const bool right = std::ranges::all_of(leaves, [&](const Leaf& leaf) {
            return agrees(actual.at(i, leaf), result.reference.at(i, leaf), tolerance);
        });
        if (!right && result.mismatches++ == 0) {
            result.first = i;
            result.actual = actual.elementText(i);
            result.expected = result.reference.elementText(i);
        }
    }
    return result;
}

QString verdictOf(const CheckResult& check) {
    if (check.passed())
        return QString("Check of '%1' passed.").arg(check.buffer);
    if (check.first < 0)
        return QString("Check of '%1' failed: it gives %2, and should give %3.")
            .arg(check.buffer, check.actual, check.expected);
    return QString("Check of '%1' failed in %2. The first is [%3]: it is %4, and should be %5.")
        .arg(check.buffer, countText(check.mismatches, "element"), QString::number(check.first), check.actual,
             check.expected);
}

} // namespace kernelscope
