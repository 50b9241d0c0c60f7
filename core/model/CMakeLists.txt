add_library(kernelscope_model STATIC)
kernelscope_sources(kernelscope_model . plan source PRECOMPILE <QtCore>)
target_link_libraries(kernelscope_model PUBLIC kernelscope_stream)
# Nothing looks at the floating-point flags, and keeping them would stop the loops of fills being vectorised.
target_compile_options(kernelscope_model PRIVATE -fno-trapping-math)
