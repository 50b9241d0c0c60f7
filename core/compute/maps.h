#pragma once

// Kernels written for you. An expression is OpenCL C in which `x` and `y` are the elements of the inputs,
// `i` is their index, and `a`, `b`, `c`... are the values given after it. Each is built once for a runtime.
// Any thread may call these; they go through the queue of the output.

#include "buffer.h"
#include "elementwise.h"

namespace kernelscope {

namespace detail {

/// The element type of a result: the one asked for, or else that of the input.
template <class Asked, class Input>
using ResultOf = std::conditional_t<std::is_void_v<Asked>, Input, Asked>;

template <class... Values>
concept Operands = (Numeric<Values> && ...) && sizeof...(Values) <= 8;

/// Combines `values`, of which there is at least one, on the device.
template <Numeric T>
T fold(const Runtime& runtime, const std::vector<T>& values, const QString& expression) {
    T result;
    waitFor(runFold(Buffer<T>(runtime, values).raw(), elementType<T>(), expression).read(&result, 0, 1, {}));
    return result;
}

/// Reduces `parts`, which may lie on several devices and then work at the same time.
template <Numeric Result>
Result reduceParts(const std::vector<RawBuffer>& parts, const QString& expression, const Result& initial) {
    std::vector<RawBuffer> folded;
    for (const RawBuffer& part : parts)
        if (part.size() > 0)
            folded.push_back(runFold(part, elementType<Result>(), expression));
    std::vector<Result> values(folded.size() + 1, initial);
    for (std::size_t i = 0; i < folded.size(); ++i)
        waitFor(folded[i].read(&values[i + 1], 0, 1, {}));
    return folded.empty() ? initial : fold(folded.front().runtime(), values, expression);
}

} // namespace detail

/// A buffer that a map may read.
template <class B>
concept MapInput = Numeric<typename B::value_type> && B::access != Access::WriteOnly;

/// A buffer that a map may write.
template <class B>
concept MapOutput = Numeric<typename B::value_type> && B::writable;

/// Sets `out` to `expression` of `in`, which may be the same buffer.
template <MapOutput Out, MapInput In, class... Values>
    requires detail::Operands<Values...>
cl::Event mapInto(const Out& out, const In& in, const QString& expression, const Values&... values) {
    return detail::runElementwise(out.raw(), {&in.raw()}, expression, {detail::Operand(values)...});
}

/// Sets `out` to `in` combined with `value`. Integers wrap, and modulo is fmod for floating point.
template <MapOutput Out, MapInput In, std::same_as<typename In::value_type> T>
    requires std::same_as<typename Out::value_type, T>
cl::Event mapInto(const Out& out, const In& in, Operation operation, const T& value) {
    return mapInto(out, in, detail::operationText(operation, detail::Operand(value)), value);
}

template <MapOutput Out, MapInput X, MapInput Y, class... Values>
    requires detail::Operands<Values...>
cl::Event zipInto(const Out& out, const X& x, const Y& y, const QString& expression,
                  const Values&... values) {
    return detail::runElementwise(out.raw(), {&x.raw(), &y.raw()}, expression, {detail::Operand(values)...});
}

/// Into a new buffer, whose elements are `Result` or else those of `in`.
template <class Result = void, MapInput In, class... Values>
    requires detail::Operands<Values...>
[[nodiscard]] auto map(const In& in, const QString& expression, const Values&... values) {
    Buffer<detail::ResultOf<Result, typename In::value_type>> out(in.runtime(), in.size(),
                                                                  BufferFlag::Uninitialized);
    mapInto(out, in, expression, values...);
    return out;
}

template <MapInput In, std::same_as<typename In::value_type> T>
[[nodiscard]] Buffer<T> map(const In& in, Operation operation, const T& value) {
    return map(in, detail::operationText(operation, detail::Operand(value)), value);
}

template <class Result = void, MapInput X, MapInput Y, class... Values>
    requires detail::Operands<Values...>
[[nodiscard]] auto zip(const X& x, const Y& y, const QString& expression, const Values&... values) {
    Buffer<detail::ResultOf<Result, typename X::value_type>> out(x.runtime(), x.size(),
                                                                 BufferFlag::Uninitialized);
    zipInto(out, x, y, expression, values...);
    return out;
}

/// Combines `initial` and all elements, as `Result` if given, by `expression` of `x` and `y`, in no
/// particular order. Waits for the answer.
template <class Result = void, MapInput In>
auto reduce(const In& in, const QString& expression,
            const detail::ResultOf<Result, typename In::value_type>& initial) {
    return detail::reduceParts({in.raw()}, expression, initial);
}

} // namespace kernelscope
