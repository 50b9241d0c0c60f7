kernelscope_tests(kernelscope_listing PRECOMPILE ${PROJECT_SOURCE_DIR}/core/kernelscope.h)
add_dependencies(compute_tests fake_icds)
target_compile_definitions(compute_tests PRIVATE FAKE_ICD_FOLDER="${PROJECT_BINARY_DIR}/lib")

add_test(NAME compute/consumer COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${PROJECT_SOURCE_DIR}/tests/consumer/check.cmake)
set_tests_properties(compute/consumer PROPERTIES TIMEOUT 600)
