option(NDCL_WITH_NETCDF "Read and write NetCDF files, if netCDF-C is installed" ON)

ndcl_list_sources(system cli/system/*.c)
add_library(ndcl_system STATIC ${system})
set_target_properties(ndcl_system PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(ndcl_system PUBLIC .)
target_link_libraries(ndcl_system PRIVATE ${CMAKE_DL_LIBS})

ndcl_list_sources(sources cli/*.c bench/*.c tune/*.c)
list(REMOVE_ITEM sources ${system})
add_library(ndcl_commands MODULE)
set_target_properties(ndcl_commands PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
ndcl_export_marked(ndcl_commands ${CMAKE_CURRENT_SOURCE_DIR}/cli/entry.h)
# The benchmark times a bare OpenCL launch, and the tuner shares a context among devices.
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET ${NDCL_OPENCL_PACKAGE})
target_compile_definitions(ndcl_commands PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ndcl_commands PRIVATE ndcl::ndcl ndcl_system PkgConfig::OPENCL m
                                            "$<$<PLATFORM_ID:Darwin>:-framework OpenCL>")

if(NDCL_WITH_NETCDF)
    pkg_check_modules(NETCDF IMPORTED_TARGET netcdf)
endif()
if(NDCL_WITH_NETCDF AND NETCDF_FOUND)
    list(FILTER sources EXCLUDE REGEX "^cli/files/no_netcdf\\.c$")
    target_link_libraries(ndcl_commands PRIVATE PkgConfig::NETCDF)

    add_executable(ndcl_sample sample/sample.c)
    target_link_libraries(ndcl_sample PRIVATE PkgConfig::NETCDF)
else()
    list(FILTER sources EXCLUDE REGEX "^cli/files/netcdf/")
endif()
target_sources(ndcl_commands PRIVATE ${sources})

# The executable loads that module; start/start.c says why.
set(drivers ${sources})
list(FILTER drivers INCLUDE REGEX "^cli/doctor/(.*/|report|setup)")
add_executable(ndcl_command start/start.c ${drivers})
add_dependencies(ndcl_command ndcl_commands)
set_target_properties(ndcl_command PROPERTIES OUTPUT_NAME ndcl
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                              BUILD_RPATH $<TARGET_FILE_DIR:ndcl_commands>)
target_include_directories(ndcl_command PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(ndcl_command PRIVATE
    COMMANDS_MODULE="$<$<PLATFORM_ID:Darwin>:@rpath/>$<TARGET_FILE_NAME:ndcl_commands>")
target_link_libraries(ndcl_command PRIVATE ndcl_system)
if(WIN32)
    enable_language(RC)
    target_sources(ndcl_command PRIVATE start/windows.rc)
    set_target_properties(ndcl_commands PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
elseif(NOT APPLE)
    # An RPATH rather than a RUNPATH, which would not count when a sanitizer passes dlopen on.
    target_link_options(ndcl_command PRIVATE LINKER:--disable-new-dtags)
endif()
