# What the engine and its workers both need.
add_library(kernelscope_protocol STATIC)
kernelscope_sources(kernelscope_protocol protocol)
target_link_libraries(kernelscope_protocol PUBLIC kernelscope_model)

add_library(kernelscope_engine STATIC)
kernelscope_sources(kernelscope_engine . PRECOMPILE <QtCore>)
target_link_libraries(kernelscope_engine PUBLIC kernelscope_protocol)
