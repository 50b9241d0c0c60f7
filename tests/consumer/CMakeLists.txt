cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(Kernelscope 0.1 REQUIRED)

foreach(example stream_example map_example named_arrays_example kernel_example signals_example)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE Kernelscope::core)
endforeach()

# Must not compile; check.cmake looks at the errors.
add_library(misuse OBJECT EXCLUDE_FROM_ALL misuse.cpp)
target_link_libraries(misuse PRIVATE Kernelscope::core)
target_compile_definitions(named_arrays_example PRIVATE KERNEL_FOLDER="${PROJECT_SOURCE_DIR}")
