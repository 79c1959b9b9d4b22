pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

configure_file(environment.cmake.in environment.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

ndcl_list_sources(support support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC ndcl_internal PkgConfig::CMOCKA m)

# FOLDER/test_NAME.c becomes the test FOLDER.NAME, with a dot for each slash.
ndcl_list_sources(programs test_*.c)
if(WIN32)
    include(windows/choose.cmake)
endif()
foreach(source IN LISTS programs)
    string(REGEX REPLACE "/test_(.*)\\.c$" ".\\1" name ${source})
    string(REPLACE / . name ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
    if(name MATCHES "^(families|scope)\\.|shipped_cache$|endurance$")
        set_property(TEST ${name} PROPERTY COST 2) # The longest start first.
    endif()
endforeach()

target_sources(tune.verdict PRIVATE ${PROJECT_SOURCE_DIR}/tools/tune/verdict.c)
target_include_directories(tune.verdict PRIVATE ${PROJECT_SOURCE_DIR}/tools)

if(WIN32)
    include(windows/tests.cmake)
    return()
endif()

# glibc counts the freed blocks in each thread's cache as in use, so they would look like a leak.
set_property(TEST load.endurance PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

target_link_options(call.no_allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

target_link_options(families.matmul.fake_clblast PRIVATE LINKER:--wrap=os_find_function)

add_executable(launch_overhead call/launch_overhead.c)
target_link_libraries(launch_overhead PRIVATE test_support)
target_link_options(launch_overhead PRIVATE
                    LINKER:--wrap=clSetKernelArg,--wrap=clEnqueueNDRangeKernel)

pkg_check_modules(CLBLAST REQUIRED IMPORTED_TARGET clblast)
add_executable(blas_overhead families/matmul/blas_overhead.c)
target_link_libraries(blas_overhead PRIVATE test_support PkgConfig::CLBLAST)

add_subdirectory(cli)
add_subdirectory(device)
add_subdirectory(doctor)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(load)
add_subdirectory(manual)
add_subdirectory(package)
add_subdirectory(public)
add_subdirectory(runtime)

include(quick.cmake)
