# Programs that see only what a user sees: the public header and the shared library.
enable_language(CXX)

function(add_user_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ndcl::ndcl)
    target_compile_options(${name} PRIVATE -pedantic-errors)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_user_program(public.header_c header.c)

# The project's warning options are partly for C alone. Its sanitizers must be linked here too.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Wconversion;-Wshadow")
string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_C_FLAGS}")
configure_file(header.c header.cpp COPYONLY)
add_user_program(public.header_cpp header.cpp)
set_target_properties(public.header_cpp PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)

add_user_program(example.reverse ${PROJECT_SOURCE_DIR}/docs/examples/reverse.c)
set_tests_properties(example.reverse PROPERTIES PASS_REGULAR_EXPRESSION
                                                "^999 998 \\.\\.\\. 0\n999\\.25 998\\.25 \\.\\.\\. 0\\.25\n$")

pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
add_user_program(example.opencl ${PROJECT_SOURCE_DIR}/docs/examples/opencl.c)
target_link_libraries(example.opencl PRIVATE PkgConfig::OPENCL)
set_tests_properties(example.opencl PROPERTIES PASS_REGULAR_EXPRESSION "^6 5 4, in [0-9.]+ ms\n$")
