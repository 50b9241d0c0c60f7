# Installs the library, then builds and runs this project against it as a user would.
# cmake -DBUILD=<Kernelscope's build folder> -DCOMPILER=<c++> -P check.cmake
cmake_minimum_required(VERSION 3.25)

set(prefix ${BUILD}/consumer/prefix)
set(binaries ${BUILD}/consumer/build)

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(expect program wanted)
    execute_process(COMMAND ${binaries}/${program} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    if(NOT output STREQUAL wanted)
        message(SEND_ERROR "${program} printed:\n${output}")
    endif()
endfunction()

file(REMOVE_RECURSE ${prefix})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${prefix} --component library)
# What the rest of Kernelscope needs is switched off, to show that the library does without.
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${binaries} -G Ninja --no-warn-unused-cli
    -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
    -DCMAKE_DISABLE_FIND_PACKAGE_Qt6Gui=ON -DCMAKE_DISABLE_FIND_PACKAGE_Qt6Widgets=ON)
run(${CMAKE_COMMAND} --build ${binaries} --parallel 2)

string(REPEAT "4950\n" 100 sums)
expect(stream_example "${sums}")
expect(map_example "11\n24117248\n")
expect(named_arrays_example "9.5\n16.5\n25.5\n")
expect(kernel_example "2\nArgument 1 'step' of kernel 'move' is float2, but was given double.\n")
expect(signals_example "6\n")

execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${CMAKE_COMMAND} --build ${binaries} --target misuse
    OUTPUT_VARIABLE log ERROR_VARIABLE log)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/misuse.cpp lines)
set(number 0)
foreach(line IN LISTS lines)
    math(EXPR number "${number} + 1")
    set(error "misuse.cpp:${number}:[0-9]+: error")
    if(line MATCHES "// refused" AND NOT log MATCHES "${error}")
        message(SEND_ERROR "Line ${number} of misuse.cpp compiled: ${line}")
    elseif(NOT line MATCHES "// refused" AND log MATCHES "${error}")
        message(SEND_ERROR "Line ${number} of misuse.cpp did not compile: ${line}\n${log}")
    endif()
endforeach()
