# What the build needs to know of each operating system.
set(NDCL_OPENCL_PACKAGE OpenCL)
set(printf_style printf)
if(WIN32)
    set(other_systems "linux|macos|posix")
    add_compile_definitions(_WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64 __USE_MINGW_ANSI_STDIO=1)
    # To MinGW's gcc, "printf" means the formats of Microsoft's old library, and not C11's.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        set(printf_style gnu_printf)
    endif()
    add_compile_options(-Wno-float-conversion) # MinGW's isnan has a branch for each type.
    # So that none of MinGW's own DLLs need be shipped.
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    add_link_options(-static-libgcc
                     LINKER:--push-state,-Bstatic,--whole-archive,-lwinpthread,--pop-state)
    # A program finds its DLLs beside it.
    if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    endif()
elseif(APPLE)
    set(other_systems "linux|windows")
    set(NDCL_OPENCL_PACKAGE OpenCL-Headers) # Khronos's, for the extensions that Apple's lack.
    add_compile_definitions(_DARWIN_C_SOURCE)
    add_compile_options("SHELL:-include xlocale.h") # It has what POSIX puts in <locale.h>.
else()
    set(other_systems "macos|windows")
    add_compile_definitions(_DEFAULT_SOURCE)
endif()
add_compile_definitions(PRINTF_STYLE=${printf_style})

# Lists the files that match, less those that are named for another system, or lie in a folder that is.
function(ndcl_list_sources variable)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    list(FILTER found EXCLUDE REGEX "(^|/)(${other_systems})[/.]")
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Has the linker export what these headers mark, on a system where the marks do not.
function(ndcl_export_marked target)
    if(NOT WIN32)
        return()
    endif()
    set(exports "EXPORTS\n")
    foreach(header IN LISTS ARGN)
        file(READ ${header} text)
        string(REGEX MATCHALL "\nNDCL_API[^(;]*ndcl_[a-z0-9_]+" declarations "${text}")
        list(TRANSFORM declarations REPLACE ".*[ *\n](ndcl_[a-z0-9_]+)$" "\\1\n")
        string(APPEND exports ${declarations})
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    file(CONFIGURE OUTPUT ${target}.def CONTENT "${exports}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()
