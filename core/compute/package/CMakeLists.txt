# The installed library: cmake --install BUILD --component library

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Kernelscope)

add_library(kernelscope_core INTERFACE)
target_link_libraries(kernelscope_core INTERFACE kernelscope_compute)
target_compile_features(kernelscope_core INTERFACE cxx_std_20)
set_target_properties(kernelscope_core PROPERTIES EXPORT_NAME core)
set_target_properties(kernelscope_stream PROPERTIES EXPORT_NAME private_stream)
set_target_properties(kernelscope_compute PROPERTIES EXPORT_NAME private_compute)
install(TARGETS kernelscope_core kernelscope_compute kernelscope_stream EXPORT Kernelscope
    ARCHIVE COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# By name, so that a new header is private until it is listed here.
function(kernelscope_install_headers folder)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/core/${folder}/\\1.h" OUTPUT_VARIABLE headers)
    install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kernelscope/${folder} COMPONENT library)
endfunction()
kernelscope_install_headers(. kernelscope)
kernelscope_install_headers(stream channel diagnostic error sender stream)
kernelscope_install_headers(compute buffer devices element elementwise events executor image kernel maps
    named_arrays opencl program raw_buffer runtime spread status vector)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(KernelscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT Kernelscope NAMESPACE Kernelscope:: FILE KernelscopeTargets.cmake
    DESTINATION ${destination} COMPONENT library)
install(FILES KernelscopeConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/KernelscopeConfigVersion.cmake
    DESTINATION ${destination} COMPONENT library)
