kernelscope_tests(kernelscope_analysis)
add_dependencies(watching_tests kernelscope)

# PoCL 7 runs groups in another way than Debian 12's.
set(vendors ${PROJECT_BINARY_DIR}/drivers/pocl7/etc/OpenCL/vendors)
if(EXISTS ${vendors})
    add_test(NAME watching/control_flow_on_pocl7 COMMAND watching_tests control_flow_test)
    set_tests_properties(watching/control_flow_on_pocl7 PROPERTIES TIMEOUT 600 ENVIRONMENT OCL_ICD_VENDORS=${vendors})
endif()
