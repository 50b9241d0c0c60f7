# Drivers that misbehave, as lib/libfake_icd_MODE.so in the build folder.
add_custom_target(fake_icds)
foreach(mode crash hang empty badquery amd nosy)
    add_library(fake_icd_${mode} SHARED fake_icd.cpp)
    target_compile_definitions(fake_icd_${mode} PRIVATE FAKE_ICD_MODE="${mode}" CL_TARGET_OPENCL_VERSION=300)
    target_include_directories(fake_icd_${mode} PRIVATE ${OpenCL_INCLUDE_DIRS})
    set_target_properties(fake_icd_${mode} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    add_dependencies(fake_icds fake_icd_${mode})
endforeach()
