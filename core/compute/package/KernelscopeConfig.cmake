include(CMakeFindDependencyMacro)
find_dependency(Qt6 6.4 COMPONENTS Core)
find_dependency(OpenCL)

include(${CMAKE_CURRENT_LIST_DIR}/KernelscopeTargets.cmake)
