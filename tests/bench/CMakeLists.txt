# Each STEM.cpp is a program, bench/bench_STEM in the build folder. Those named library* use only the
# library; the others get the engine and the analyses too.
add_custom_target(benchmarks)
file(GLOB files CONFIGURE_DEPENDS *.cpp)
foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    set(target bench_${stem})
    add_executable(${target} ${file})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE KERNELSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE kernelscope_compute)
    if(NOT stem MATCHES "^library")
        target_link_libraries(${target} PRIVATE kernelscope_model
            $<TARGET_NAME_IF_EXISTS:kernelscope_engine> $<TARGET_NAME_IF_EXISTS:kernelscope_analysis>)
    endif()
    set_target_properties(${target} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
    add_dependencies(benchmarks ${target})
endforeach()
