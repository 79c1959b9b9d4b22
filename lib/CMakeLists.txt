pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

# A module includes only those before it.
set(modules base view source plan store device runtime ops)
list(TRANSFORM modules APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

# The tests link this archive, to reach names that the shared library hides.
add_library(ndcl_internal STATIC ${sources} $<TARGET_OBJECTS:ndcl_kernels>)
set_target_properties(ndcl_internal PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)
target_include_directories(ndcl_internal PUBLIC . ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_compile_definitions(ndcl_internal PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ndcl_internal PUBLIC PkgConfig::OPENCL PkgConfig::XXHASH Threads::Threads
                                           ${CMAKE_DL_LIBS} m)

add_library(ndcl SHARED $<TARGET_OBJECTS:ndcl_internal> $<TARGET_OBJECTS:ndcl_kernels>)
add_library(ndcl::ndcl ALIAS ndcl)
set_target_properties(ndcl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(ndcl PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ndcl PRIVATE PkgConfig::OPENCL PkgConfig::XXHASH Threads::Threads
                                   ${CMAKE_DL_LIBS} m)
