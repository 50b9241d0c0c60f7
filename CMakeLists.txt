cmake_minimum_required(VERSION 3.25)
# Tidy install paths, which CMake 3.31 otherwise warns of.
if(POLICY CMP0177)
    cmake_policy(SET CMP0177 NEW)
endif()
project(Kernelscope VERSION 0.1.0 LANGUAGES CXX)

option(KERNELSCOPE_TESTS "Build the tests and benchmarks" OFF)
option(KERNELSCOPE_WORKER_ONLY "Build only kernelscope-worker, which needs no GUI library and no clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core)
find_package(OpenCL REQUIRED)

include(GNUInstallDirs)
include(scripts/cmake/modules.cmake)

if(KERNELSCOPE_WORKER_ONLY)
    add_subdirectory(core)
    add_subdirectory(app)
    install(TARGETS kernelscope-worker COMPONENT worker)
    return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Widgets Svg)
add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(scripts/cmake/install.cmake)

if(KERNELSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
