#pragma once

// CLHPP, configured as the library was built: include this rather than <CL/opencl.hpp>.
#if defined(CL_HPP_) && (!defined(CL_HPP_ENABLE_EXCEPTIONS) || CL_HPP_TARGET_OPENCL_VERSION != 120)
#error "Include Kernelscope before <CL/opencl.hpp>: it needs CLHPP with exceptions, targeting OpenCL 1.2."
#endif

#ifndef CL_HPP_
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#endif

namespace kernelscope {

/// A wait list: the commands that must finish before another starts.
using WaitList = std::vector<cl::Event>;

} // namespace kernelscope
