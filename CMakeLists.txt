cmake_minimum_required(VERSION 3.21)

file(STRINGS include/ndcl.h version_line REGEX "^#define NDCL_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(ndcl VERSION ${version} LANGUAGES C DESCRIPTION "N-dimensional arrays on any OpenCL device")

option(NDCL_BUILD_TOOLS "Build the ndcl command" ${PROJECT_IS_TOP_LEVEL})
option(NDCL_BUILD_TESTS "Build the tests" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wconversion -Wpedantic -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes)
include(lib/package/systems.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(cl)
add_subdirectory(lib)
if(NDCL_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
if(SKBUILD_PROJECT_NAME STREQUAL ndcl)
    add_subdirectory(lib/python)
else()
    add_subdirectory(lib/package)
endif()
if(NDCL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
