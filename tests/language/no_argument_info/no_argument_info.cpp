// For LD_PRELOAD: every driver answers CL_KERNEL_ARG_INFO_NOT_AVAILABLE.

extern "C" int clGetKernelArgInfo() {
    constexpr int notAvailable = -19;
    return notAvailable;
}
