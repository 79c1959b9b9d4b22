target_link_options(device.vendors PRIVATE
                    LINKER:--wrap=clGetPlatformInfo,--wrap=clGetDeviceInfo,--wrap=clCreateBuffer)

# For tools/check-drivers.
add_library(llvmpipe_shim MODULE llvmpipe_shim.c)
target_include_directories(llvmpipe_shim PRIVATE ${OPENCL_INCLUDE_DIRS})
add_executable(misbehave misbehave.c)
target_link_libraries(misbehave PRIVATE test_support)
set_target_properties(llvmpipe_shim misbehave PROPERTIES LIBRARY_OUTPUT_DIRECTORY ..
                                                         RUNTIME_OUTPUT_DIRECTORY ..)
