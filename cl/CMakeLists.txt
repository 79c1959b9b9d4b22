file(GLOB kernel_files CONFIGURE_DEPENDS */*.cl */*.h)

add_custom_command(
    OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${kernel_files}" -DOUTPUT=embedded.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${kernel_files} embed.cmake
    COMMENT "Embedding the kernels"
    VERBATIM)

add_library(ndcl_kernels OBJECT ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
set_target_properties(ndcl_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON
                                              C_VISIBILITY_PRESET hidden)
target_include_directories(ndcl_kernels PRIVATE ${PROJECT_SOURCE_DIR}/lib)
