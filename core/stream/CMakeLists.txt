add_library(kernelscope_stream STATIC)
kernelscope_sources(kernelscope_stream .)
target_link_libraries(kernelscope_stream PUBLIC Qt6::Core)
set_target_properties(kernelscope_stream PROPERTIES AUTOMOC ON)
