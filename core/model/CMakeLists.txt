add_library(kernelscope_model STATIC)
kernelscope_sources(kernelscope_model . plan source PRECOMPILE <QtCore>)
target_link_libraries(kernelscope_model PUBLIC kernelscope_stream)

add_subdirectory(files)
