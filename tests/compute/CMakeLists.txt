kernelscope_tests(kernelscope_listing PRECOMPILE ${PROJECT_SOURCE_DIR}/core/compute/opencl.h)
add_dependencies(compute_tests fake_icds)
target_compile_definitions(compute_tests PRIVATE FAKE_ICD_FOLDER="${PROJECT_BINARY_DIR}/lib")
