target_link_options(runtime.loader PRIVATE LINKER:--wrap=write)
target_link_options(runtime.full_device PRIVATE
                    LINKER:--wrap=clCreateBuffer,--wrap=clEnqueueNDRangeKernel
                    LINKER:--wrap=clEnqueueWriteBuffer,--wrap=clEnqueueReadBuffer)

add_library(fake_cuda MODULE fake_cuda.c)
add_dependencies(runtime.native fake_cuda)
target_compile_definitions(runtime.native PRIVATE FAKE_CUDA="$<TARGET_FILE:fake_cuda>")

add_dependencies(runtime.shipped_kernels ndcl_command)
target_compile_definitions(runtime.shipped_kernels PRIVATE NDCL_COMMAND="$<TARGET_FILE:ndcl_command>")

target_link_options(runtime.fake_clblast PRIVATE LINKER:--wrap=os_find_function)
