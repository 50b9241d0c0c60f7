add_library(kernelscope_compute STATIC)
kernelscope_sources(kernelscope_compute . PRECOMPILE opencl.h <QHash> <QMap> <QObject> <QStringList>)
target_link_libraries(kernelscope_compute PUBLIC kernelscope_stream OpenCL::OpenCL)
add_subdirectory(package)
