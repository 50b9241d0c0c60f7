# Drivers that misbehave, as lib/libfake_icd_MODE.so in the build folder.
add_custom_target(fake_icds)
foreach(mode crash hang empty badquery amd nosy linked late part)
    add_library(fake_icd_${mode} SHARED fake_icd.cpp)
    target_compile_definitions(fake_icd_${mode} PRIVATE FAKE_ICD_MODE="${mode}" CL_TARGET_OPENCL_VERSION=300)
    target_include_directories(fake_icd_${mode} PRIVATE ${OpenCL_INCLUDE_DIRS})
    set_target_properties(fake_icd_${mode} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    add_dependencies(fake_icds fake_icd_${mode})
endforeach()

# Spack and Homebrew keep each library in a prefix of its own.
target_link_libraries(fake_icd_linked PRIVATE -Wl,--no-as-needed fake_icd_part)
set_target_properties(fake_icd_linked fake_icd_late PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../part/lib")
