#pragma once

#include "../stream/error.h"
#include "opencl.h"

namespace kernelscope {

/// "CL_INVALID_VALUE" for -30.
QString statusName(int status);

/// What a CLHPP call threw, with the call and the status by name.
Error toError(const cl::Error& error);

/// Inside a catch block: the exception in flight, whatever its type.
Error currentError();

namespace detail {

/// Calls CLHPP, and lets only Error out.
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
