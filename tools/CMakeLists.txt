option(NDCL_WITH_NETCDF "Read and write NetCDF files, if netCDF-C is installed" ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c bench/*.c)
add_library(ndcl_commands MODULE)
set_target_properties(ndcl_commands PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_include_directories(ndcl_commands PRIVATE .)
# The benchmark times a bare OpenCL launch.
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
target_compile_definitions(ndcl_commands PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ndcl_commands PRIVATE ndcl::ndcl PkgConfig::OPENCL m)

if(NDCL_WITH_NETCDF)
    pkg_check_modules(NETCDF IMPORTED_TARGET netcdf)
endif()
if(NDCL_WITH_NETCDF AND NETCDF_FOUND)
    list(FILTER sources EXCLUDE REGEX "/cli/files/no_netcdf\\.c$")
    target_link_libraries(ndcl_commands PRIVATE PkgConfig::NETCDF)

    add_executable(ndcl_sample sample/sample.c)
    target_link_libraries(ndcl_sample PRIVATE PkgConfig::NETCDF)
else()
    list(FILTER sources EXCLUDE REGEX "/tools/cli/files/netcdf/")
endif()
target_sources(ndcl_commands PRIVATE ${sources})

# The executable loads that module; start/start.c says why.
add_executable(ndcl_command start/start.c cli/doctor/gpus.c cli/doctor/registry.c cli/doctor/report.c)
add_dependencies(ndcl_command ndcl_commands)
set_target_properties(ndcl_command PROPERTIES OUTPUT_NAME ndcl
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                              BUILD_RPATH $<TARGET_FILE_DIR:ndcl_commands>)
target_include_directories(ndcl_command PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(ndcl_command PRIVATE COMMANDS_MODULE="$<TARGET_FILE_NAME:ndcl_commands>")
target_link_libraries(ndcl_command PRIVATE ${CMAKE_DL_LIBS})
# An RPATH rather than a RUNPATH, which would not count when a sanitizer passes dlopen on.
target_link_options(ndcl_command PRIVATE LINKER:--disable-new-dtags)
