#pragma once

#include "../stream/error.h"
#include "opencl.h"

namespace kernelscope {

/// "CL_INVALID_VALUE" for -30.
QString statusName(int status);

/// Converts a CLHPP exception to an Error that names the call and the status.
Error toError(const cl::Error& error);

/// Converts the current exception, of any type, to an Error. Call it inside a catch block.
Error currentError();

namespace detail {

/// Makes a CLHPP call, and converts what it throws to an Error.
template <class Call>
decltype(auto) guarded(Call&& call) {
    try {
        return call();
    } catch (const cl::Error& error) {
        throw toError(error);
    }
}

[[noreturn]] void refuse(const QString& message, int status = 0);

} // namespace detail
} // namespace kernelscope
