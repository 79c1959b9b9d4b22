option(NDCL_WITH_NETCDF "Read and write NetCDF files, if netCDF-C is installed" ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c bench/*.c)
add_executable(ndcl_command ${sources})
set_target_properties(ndcl_command PROPERTIES OUTPUT_NAME ndcl
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ndcl_command PRIVATE .)
target_link_libraries(ndcl_command PRIVATE ndcl::ndcl m)
