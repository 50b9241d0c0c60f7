kernelscope_tests(kernelscope_compute PRECOMPILE ${PROJECT_SOURCE_DIR}/core/compute/opencl.h)
