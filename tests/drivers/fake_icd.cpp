// An OpenCL driver that goes wrong in the way FAKE_ICD_MODE names:
//   crash, hang   when asked for its platforms
//   empty         has a platform without devices
//   badquery      has a device that refuses to tell its clock frequency, and to give a context
//   amd           as badquery, and names its device by the chip, as AMD does
//   nosy          as badquery, and names its device by what it could reach of the things that a test set up
//   linked        as badquery, and links a library that only its RUNPATH leads to
//   late          the same, but opens that library only when asked for its platforms
#include "nosy.h"

#include <CL/cl_icd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <string_view>
#include <thread>

#include <dlfcn.h>

struct _cl_platform_id {
    const cl_icd_dispatch* dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch* dispatch;
};

namespace {

constexpr std::string_view mode = FAKE_ICD_MODE;

cl_icd_dispatch dispatch;
_cl_platform_id thePlatform{&dispatch};
_cl_device_id theDevice{&dispatch};

/// Where the answer to a query goes.
struct Reply {
    std::size_t room;
    void* target;
    std::size_t* length;

    cl_int bytes(const void* data, std::size_t size) const {
        if (target && room < size)
            return CL_INVALID_VALUE;
        if (target)
            std::memcpy(target, data, size);
        if (length)
            *length = size;
        return CL_SUCCESS;
    }
    cl_int text(const char* string) const { return bytes(string, std::strlen(string) + 1); }
    template <class T>
    cl_int value(T item) const {
        return bytes(static_cast<const void*>(&item), sizeof(T));
    }
};

cl_int platformInfo(cl_platform_id, cl_platform_info query, std::size_t room, void* target,
                    std::size_t* length) {
    const Reply reply{room, target, length};
    switch (query) {
    case CL_PLATFORM_NAME: return reply.text("Fake platform");
    case CL_PLATFORM_VENDOR: return reply.text("Kernelscope tests");
    case CL_PLATFORM_VERSION: return reply.text("OpenCL 1.2 " FAKE_ICD_MODE);
    case CL_PLATFORM_PROFILE: return reply.text("FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS: return reply.text("cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR: return reply.text("FAKE");
    default: return CL_INVALID_VALUE;
    }
}

cl_int deviceIds(cl_platform_id, cl_device_type type, cl_uint room, cl_device_id* devices, cl_uint* count) {
    const bool found = mode != "empty" && (type & (CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_DEFAULT));
    if (count)
        *count = found;
    if (found && devices && room > 0)
        *devices = &theDevice;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int deviceInfo(cl_device_id, cl_device_info query, std::size_t room, void* target, std::size_t* length) {
    const Reply reply{room, target, length};
    switch (query) {
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return CL_INVALID_VALUE;
    case CL_DEVICE_NAME:
        return reply.text(mode == "nosy"  ? reachedThings().c_str()
                          : mode == "amd" ? "gfx1100"
                                          : "Fake device");
    case CL_DEVICE_EXTENSIONS: return reply.text(mode == "amd" ? "cl_amd_device_attribute_query" : "");
    case CL_DEVICE_BOARD_NAME_AMD: return mode == "amd" ? reply.text("Radeon RX 7900 XTX") : CL_INVALID_VALUE;
    case CL_DEVICE_VERSION: return reply.text("OpenCL 1.2 " FAKE_ICD_MODE);
    case CL_DEVICE_PLATFORM: return reply.value<void*>(&thePlatform);
    case CL_DEVICE_TYPE: return reply.value<cl_device_type>(CL_DEVICE_TYPE_ACCELERATOR);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.value<cl_uint>(1);
    // Zeros read as 0, as false and as an empty text.
    default: return reply.value<cl_uint>(0);
    }
}

cl_context refuseContext(const cl_context_properties*, cl_uint, const cl_device_id*,
                         void (*)(const char*, const void*, std::size_t, void*), void*, cl_int* status) {
    if (status)
        *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
}

cl_int platformIds(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    if (mode == "crash")
        std::raise(SIGSEGV);
    if (mode == "hang")
        std::this_thread::sleep_for(std::chrono::hours(1));
    if (mode == "late" && !dlopen("libfake_icd_part.so", RTLD_NOW))
        return CL_PLATFORM_NOT_FOUND_KHR;
    dispatch.clGetPlatformInfo = platformInfo;
    dispatch.clGetDeviceIDs = deviceIds;
    dispatch.clGetDeviceInfo = deviceInfo;
    dispatch.clCreateContext = refuseContext;
    dispatch.clRetainDevice = dispatch.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    if (count)
        *count = 1;
    if (platforms && room > 0)
        *platforms = &thePlatform;
    return CL_SUCCESS;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
    if (std::string_view(name) == "clIcdGetPlatformIDsKHR")
        return reinterpret_cast<void*>(platformIds);
    return std::string_view(name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(platformInfo) : nullptr;
}
