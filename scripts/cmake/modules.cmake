# How every target of the project is compiled.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without the sloppiness, ccache never hits for a file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# kernelscope_sources(<target> <folder>... [PRECOMPILE <header>...])
# Adds the C++ files that lie directly in each folder.
function(kernelscope_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" PRECOMPILE)
    foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
        file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${files})
    endforeach()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    if(arg_PRECOMPILE)
        target_precompile_headers(${target} PRIVATE ${arg_PRECOMPILE})
    endif()
endfunction()
