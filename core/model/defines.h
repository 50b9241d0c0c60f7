#pragma once

#include "core/model/scope.h"

// Parameters that reach the compiler as -D options. In C, 1 / 2 is not 1 / 2.0, so their spelling matters.
namespace kernelscope {

/// Whether `param` is passed with a decimal point even while its value is whole. It is so where its `type`
/// is floating, where its value, range or sweep has a fraction, or where it is computed from such a
/// parameter.
bool isFloatingDefine(const Job& job, const Param& param);

/// Gives a parameter a new value. A define that was floating stays floating: its `type` is set if need be.
void setParamValue(Job& job, const QString& name, const Value& value);

/// The define's value as OpenCL C reads it: 2, 2.0, 2.0f or INFINITY.
QString defineText(const Job& job, const Param& param, Scope& scope);

/// `options`, and a -D for each parameter that is a define.
QString buildOptions(const Job& job, const QString& options, Scope& scope);

} // namespace kernelscope
