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

add_test(NAME runtime.layers
         COMMAND ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER}
                 "NDCL_OBJECTS=$<JOIN:$<TARGET_OBJECTS:ndcl_internal>,:>"
                 ${NDCL_PYTHON} -B -m pytest -q -p no:cacheprovider
                 ${CMAKE_CURRENT_SOURCE_DIR}/test_layers.py)
set_tests_properties(runtime.layers PROPERTIES LABELS quick)
