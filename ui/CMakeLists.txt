find_package(Qt6 REQUIRED COMPONENTS PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

add_library(kernelscope_ui STATIC)
kernelscope_sources(kernelscope_ui . PRECOMPILE <QtWidgets>)
file(GLOB entries CONFIGURE_DEPENDS *)
foreach(entry IN LISTS entries)
    if(IS_DIRECTORY ${entry})
        kernelscope_sources(kernelscope_ui ${entry})
    endif()
endforeach()
target_link_libraries(kernelscope_ui
    PUBLIC kernelscope_analysis Qt6::Widgets
    PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6 ${QSCINTILLA_LIBRARY})
target_compile_definitions(kernelscope_ui PRIVATE KERNELSCOPE_WINDOW_VERSION="${PROJECT_VERSION}")
set_target_properties(kernelscope_ui PROPERTIES AUTOMOC ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB files CONFIGURE_DEPENDS
    ${resources}/kernelscope.svg ${resources}/help/* ${resources}/icons/* ${resources}/style/* ${resources}/templates/*)
qt_add_resources(kernelscope_ui window PREFIX / BASE ${resources} FILES ${files})

# Compiled in, the manual is there wherever the program is.
set(docs ${PROJECT_SOURCE_DIR}/docs)
file(GLOB pages CONFIGURE_DEPENDS ${docs}/*.md ${docs}/images/*)
qt_add_resources(kernelscope_ui manual PREFIX /manual BASE ${docs} FILES ${pages})
