# The stress test under each sanitizer, with just the sources of the library that it needs.
set(sources stream/channel stream/error compute/build_log compute/devices compute/element compute/executor
    compute/program compute/runtime compute/status)
list(TRANSFORM sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/core/\\1.cpp")

foreach(sanitizer address thread)
    set(target stress_${sanitizer})
    add_executable(${target} stress.cpp ${sources})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE Qt6::Core OpenCL::OpenCL)
    target_compile_options(${target} PRIVATE -O0 -g1 -fsanitize=${sanitizer})
    target_link_options(${target} PRIVATE -fsanitize=${sanitizer})
    set_target_properties(${target} PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    add_test(NAME stream/${target} COMMAND ${target})
    set_tests_properties(stream/${target} PROPERTIES TIMEOUT 300)
endforeach()
set_target_properties(stress_thread PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
