add_library(kernelscope_compute STATIC)
kernelscope_sources(kernelscope_compute . PRECOMPILE opencl.h <QHash> <QMap> <QObject> <QStringList>)
target_link_libraries(kernelscope_compute PUBLIC kernelscope_stream OpenCL::OpenCL)
add_subdirectory(package)

# Apart from the library, which must not need the model.
add_library(kernelscope_listing STATIC)
kernelscope_sources(kernelscope_listing listing)
# Khronos's headers count command buffers as beta, and drivers already report them.
target_compile_definitions(kernelscope_listing PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_ENABLE_BETA_EXTENSIONS)
target_link_libraries(kernelscope_listing PUBLIC kernelscope_compute kernelscope_model PRIVATE ${CMAKE_DL_LIBS})
