option(NDCL_WITH_NETCDF "Read and write NetCDF files, if netCDF-C is installed" ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c bench/*.c)
add_executable(ndcl_command)
set_target_properties(ndcl_command PROPERTIES OUTPUT_NAME ndcl
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ndcl_command PRIVATE .)
# The benchmark times a bare OpenCL launch.
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
target_compile_definitions(ndcl_command PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ndcl_command PRIVATE ndcl::ndcl PkgConfig::OPENCL m)

if(NDCL_WITH_NETCDF)
    pkg_check_modules(NETCDF IMPORTED_TARGET netcdf)
endif()
if(NDCL_WITH_NETCDF AND NETCDF_FOUND)
    list(FILTER sources EXCLUDE REGEX "/cli/files/no_netcdf\\.c$")
    target_link_libraries(ndcl_command PRIVATE PkgConfig::NETCDF)

    add_executable(ndcl_sample sample/sample.c)
    target_link_libraries(ndcl_sample PRIVATE PkgConfig::NETCDF)
else()
    list(FILTER sources EXCLUDE REGEX "/cli/files/netcdf/[^/]*$")
endif()
target_sources(ndcl_command PRIVATE ${sources})
