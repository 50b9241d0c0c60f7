add_library(kernelscope_runner STATIC)
kernelscope_sources(kernelscope_runner . PRECOMPILE ../opencl.h <QtCore>)
target_link_libraries(kernelscope_runner PUBLIC kernelscope_compute kernelscope_listing kernelscope_protocol)
