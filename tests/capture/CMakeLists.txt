kernelscope_tests(kernelscope_analysis)

# A host program that knows nothing of Kernelscope.
add_executable(host_program host_program/host_program.cpp)
target_link_libraries(host_program PRIVATE OpenCL::OpenCL)
add_dependencies(capture_tests kernelscope host_program)
