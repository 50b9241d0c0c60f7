#include "core/model/defines.h"

#include "core/model/input_limits.h"

#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

bool isFraction(double value) {
    return value != std::floor(value);
}

bool hasFloatSuffix(const Expression& text) {
    static const QRegularExpression suffixed(R"(^\s*[-+]?[\d.]+([eE][-+]?\d+)?[fF]\s*$)");
    return text.contains(suffixed);
}

bool isFloatingParam(const Job& job, const Param& param, int depth) {
    static const QRegularExpression withPoint(R"(^\s*[-+]?\d*\.\d*\s*$)");
    if (const std::optional<Type> type = Type::builtIn(param.type))
        return isFloating(type->scalar);
    if (isFraction(param.min.value_or(0)) || isFraction(param.max.value_or(0)) ||
        isFraction(param.step.value_or(0)))
        return true;
    return std::ranges::any_of(param.sweep + QStringList{expressionOf(param.value)}, [&](const auto& text) {
        if (const Param* named = job.param(text.trimmed()))
            return depth < limits::nesting && named != &param && isFloatingParam(job, *named, depth + 1);
        // On a slider of whole numbers, 16.0 is only another way to write 16.
        return isFraction(text.toDouble()) || hasFloatSuffix(text) ||
               (text.contains(withPoint) && !(param.min && param.max));
    });
}

} // namespace

bool isFloatingDefine(const Job& job, const Param& param) {
    return param.define && isFloatingParam(job, param, 0);
}

void setParamValue(Job& job, const QString& name, const Value& value) {
    Param& param = *job.param(name);
    const bool wasFloating = isFloatingDefine(job, param);
    const bool wasSingle = hasFloatSuffix(expressionOf(param.value));
    param.value = value;
    if (wasFloating && param.type.isEmpty() && (wasSingle || !isFloatingDefine(job, param)))
        param.type = wasSingle ? "float" : "double";
}

QString defineText(const Job& job, const Param& param, Scope& scope) {
    const Number value = scope.evaluate(param.name, "A define");
    if (!std::isfinite(value))
        return std::isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY";
    QString text = numberText(value);
    const bool whole = !text.contains('.') && !text.contains('e');
    if (!isFloatingDefine(job, param))
        // Without the suffix, a compiler takes it for a signed type.
        return whole && !fits(Scalar::Long, value) ? text + "UL" : text;
    const bool single = param.type == "float" || hasFloatSuffix(expressionOf(param.value));
    return text + (whole ? ".0" : "") + (single ? "f" : "");
}

QString buildOptions(const Job& job, const QString& options, Scope& scope) {
    QString all = options;
    for (const Param& param : job.params)
        if (param.define)
            all += QString(" -D%1=%2").arg(param.name, defineText(job, param, scope));
    return all.trimmed();
}

} // namespace kernelscope
