target_link_options(runtime.programs.loader PRIVATE LINKER:--wrap=write)
target_link_options(runtime.memory.full_device PRIVATE
                    LINKER:--wrap=clCreateBuffer,--wrap=clEnqueueNDRangeKernel
                    LINKER:--wrap=clEnqueueWriteBuffer,--wrap=clEnqueueReadBuffer)

add_library(fake_cuda MODULE programs/fake_cuda.c)
add_dependencies(runtime.programs.native fake_cuda)
target_compile_definitions(runtime.programs.native PRIVATE FAKE_CUDA="$<TARGET_FILE:fake_cuda>")

add_dependencies(runtime.programs.shipped_kernels ndcl_command)
target_compile_definitions(runtime.programs.shipped_kernels
                           PRIVATE NDCL_COMMAND="$<TARGET_FILE:ndcl_command>")
