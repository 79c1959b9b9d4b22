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

# An example must print exactly `output`.
function(add_example name output)
    add_user_program(example.${name} ${PROJECT_SOURCE_DIR}/docs/examples/${name}.c)
    string(REGEX REPLACE "([][.])" "\\\\\\1" pattern "${output}")
    set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${pattern}\n$")
endfunction()

add_example(reverse "999 998 ... 0\n999.25 998.25 ... 0.25")
add_example(cube "990000 990001 ... 999999, then 980000 ... 9999")
add_example(fused "[3. 6. 9.]\n42.0")
add_example(find "[ 1  0 -1  2]\n[ 1  0 -1  2]\n[ 1  0 -1  2]")
add_example(rotate "[[92 88 84 80]\n [93 89 85 81]\n [94 90 86 82]\n [95 91 87 83]]")
add_example(stencil "[[ 0. 16. 32. 64.  0.]\n [ 0.  6. 13. 18.  0.]\n [ 0.  1.  2.  4.  0.]\n [ 0.  0.  0.  0.  0.]]")
add_example(gather "[[20. 21.]\n [10. 11.]\n [30. 31.]\n [20. 21.]]")
add_example(histogram "[1429 2857 2857    0 2857    0    0    0]")
add_example(kmeans "[[1.25  1.375]\n [8.25  2.25 ]\n [4.5   8.5  ]]\n[0 0 2 1 0 1 0 0 1 0 2 0 1 0]")
add_example(spectrogram "[  7  57 107 157 207 257 307 357 407 457]")
target_link_libraries(example.spectrogram PRIVATE m)

pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
add_user_program(example.opencl ${PROJECT_SOURCE_DIR}/docs/examples/opencl.c)
target_link_libraries(example.opencl PRIVATE PkgConfig::OPENCL)
set_tests_properties(example.opencl PROPERTIES PASS_REGULAR_EXPRESSION "^6 5 4, in [0-9.]+ ms\n$")

set_tests_properties(public.header_c public.header_cpp example.reverse PROPERTIES LABELS quick)
