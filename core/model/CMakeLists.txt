find_package(muparser REQUIRED)

add_library(kernelscope_model STATIC)
kernelscope_sources(kernelscope_model . files plan source PRECOMPILE <QtCore>)
target_link_libraries(kernelscope_model PUBLIC kernelscope_stream Qt6::Gui PRIVATE muparser::muparser)

file(GLOB_RECURSE bundled CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*)
qt_add_resources(kernelscope_model kernels PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${bundled})
