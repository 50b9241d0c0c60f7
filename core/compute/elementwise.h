#pragma once

// The untyped work behind map, zip and reduce: writing their kernels and launching them.

#include "raw_buffer.h"

#include <span>

namespace kernelscope {

enum class Operation { Add, Subtract, Multiply, Divide, Modulo };

namespace detail {

/// A value for a generated kernel, which is read when the launch is queued.
struct Operand {
    template <Numeric T>
    explicit Operand(const T& value) : type(elementType<T>()), data(&value) {}

    ElementType type;
    const void* data;
};

/// `x` combined with `a`, as OpenCL C. Throws for an integer division by zero.
QString operationText(Operation operation, const Operand& operand);

/// Sets each element of `out` to `expression` of the inputs `x` and `y`, the operands `a`, `b`... and the
/// index `i`, which starts at `firstIndex`.
cl::Event runElementwise(const RawBuffer& out, std::initializer_list<const RawBuffer*> inputs,
                         const QString& expression, std::initializer_list<Operand> operands,
                         std::size_t firstIndex = 0);

/// Queues the folding of `in`, which has elements, into a buffer of one element of `type`.
RawBuffer runFold(const RawBuffer& in, ElementType type, const QString& expression);

} // namespace detail
} // namespace kernelscope
