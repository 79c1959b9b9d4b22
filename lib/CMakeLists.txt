# By their names in pkg-config. The installed package passes these on to users of the archive.
set(packages ${NDCL_OPENCL_PACKAGE} libxxhash)
pkg_check_modules(NDCL_PACKAGES REQUIRED IMPORTED_TARGET ${packages})
set(NDCL_PACKAGE_NAMES ${packages} PARENT_SCOPE)
set(dependencies PkgConfig::NDCL_PACKAGES Threads::Threads ${CMAKE_DL_LIBS} m)
# The library loads OpenCL itself. That stays listed for its directory, and for an application that
# calls it too, but must not be needed to start.
if(NOT WIN32 AND NOT APPLE)
    set(dependencies -Wl,--push-state,--as-needed ${dependencies} -Wl,--pop-state)
endif()
# Only its header: the library is loaded by the first matrix product.
pkg_check_modules(CLBLAST clblast)

# A module includes only those before it.
set(modules base view layout program store device runtime call transfer declared interop families scope)
list(TRANSFORM modules APPEND /*.c OUTPUT_VARIABLE patterns)
ndcl_list_sources(sources ${patterns})
if(CLBLAST_FOUND)
    list(REMOVE_ITEM sources families/matmul/clblast/no_library.c)
else()
    message(NOTICE "CLBlast was not found, so ndcl's own kernels will do all matrix products")
    list(REMOVE_ITEM sources families/matmul/clblast/library.c)
endif()

# The tests link this archive, to reach names that the libraries hide.
add_library(ndcl_internal STATIC ${sources} $<TARGET_OBJECTS:ndcl_kernels>)
set_target_properties(ndcl_internal PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)
target_include_directories(ndcl_internal PUBLIC . ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_include_directories(ndcl_internal SYSTEM PUBLIC ${CLBLAST_INCLUDE_DIRS})
target_compile_definitions(ndcl_internal PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ndcl_internal PUBLIC ${dependencies})

add_library(ndcl SHARED $<TARGET_OBJECTS:ndcl_internal> $<TARGET_OBJECTS:ndcl_kernels>)
add_library(ndcl::ndcl ALIAS ndcl)
set_target_properties(ndcl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h)
ndcl_export_marked(ndcl ${headers})

# In an archive, hidden names still clash with the application's. Joined into one object, they can
# be made local. That takes machine code, and none for link-time optimisation.
set(joined ${CMAKE_CURRENT_BINARY_DIR}/ndcl$<CONFIG>.o)
if(APPLE)
    set(joining COMMAND ${CMAKE_LINKER} -r -all_load $<TARGET_FILE:ndcl_internal> -o ${joined})
else()
    set(hiding $<IF:$<BOOL:${WIN32}>,--wildcard$<SEMICOLON>--keep-global-symbol=ndcl_*,--localize-hidden>)
    set(joining
        COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:ndcl_internal> -o ${joined}
        COMMAND ${CMAKE_OBJCOPY} ${hiding} --remove-section=.gnu.lto_* ${joined})
endif()
add_custom_command(OUTPUT ${joined} ${joining} DEPENDS ndcl_internal COMMAND_EXPAND_LISTS VERBATIM)
target_compile_options(ndcl_internal PRIVATE -fno-lto)
target_compile_options(ndcl_kernels PRIVATE -fno-lto)

# These shorten the host's part of a small call. Inlining across files saves copies of
# structs, and `rep movs` starts slowly on those that remain. clang-tidy would refuse the flags, so
# only a release has them.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT WIN32)
    set(speed -flto=auto -ffat-lto-objects
              $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mstringop-strategy=libcall>)
    set(small_call_options ${speed} PARENT_SCOPE)
    target_compile_options(ndcl_internal PRIVATE ${speed})
    target_link_options(ndcl PRIVATE ${speed})
    target_link_options(ndcl_internal INTERFACE -fno-lto) # It would defeat the tests' --wrap.
endif()

add_library(ndcl_static STATIC ${joined})
add_library(ndcl::static ALIAS ndcl_static)
set_target_properties(ndcl_static PROPERTIES OUTPUT_NAME ndcl EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library ndcl ndcl_static)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${dependencies})
endforeach()
# At exit, CLBlast releases objects whose functions are ours.
target_link_options(ndcl PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin,Windows>>:LINKER:-z,nodelete>)
