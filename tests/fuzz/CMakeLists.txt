kernelscope_tests(kernelscope_analysis kernelscope_compute)

# Only clang can link it; elsewhere it is compiled for the sake of the warnings.
add_library(fuzz_entry OBJECT)
kernelscope_sources(fuzz_entry libfuzzer)
target_link_libraries(fuzz_entry PUBLIC kernelscope_analysis kernelscope_compute)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
    add_executable(fuzzer parsers.cpp)
    kernelscope_sources(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_entry -fsanitize=fuzzer)
endif()
