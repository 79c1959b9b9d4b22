target_link_options(device.vendors PRIVATE
                    LINKER:--wrap=clGetPlatformInfo,--wrap=clGetDeviceInfo,--wrap=clCreateBuffer)
target_link_options(device.transfers PRIVATE
                    LINKER:--wrap=clEnqueueMapBuffer,--wrap=clEnqueueWriteBuffer)
target_link_options(device.environment PRIVATE LINKER:--wrap=clGetPlatformIDs)

# For tools/check-drivers.
add_executable(misbehave misbehave.c)
target_link_libraries(misbehave PRIVATE test_support)
set_target_properties(misbehave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)
