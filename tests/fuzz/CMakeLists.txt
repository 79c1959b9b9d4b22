option(NDCL_LIBFUZZER "Drive the fuzz targets with libFuzzer, not with a few seeded mutations" OFF)

add_library(fuzz_driver OBJECT $<IF:$<BOOL:${NDCL_LIBFUZZER}>,guided.c,seeded.c>)
target_link_libraries(fuzz_driver PUBLIC test_support)
target_link_options(fuzz_driver INTERFACE $<$<BOOL:${NDCL_LIBFUZZER}>:-fsanitize=fuzzer>)
add_custom_target(fuzzers)

# fuzz_NAME.c becomes the test fuzz.NAME.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
foreach(source IN LISTS targets)
    string(REGEX REPLACE "_(.*)\\.c$" ".\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE fuzz_driver)
    add_dependencies(fuzzers ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS quick)
endforeach()

set(files ${PROJECT_SOURCE_DIR}/tools/cli/files)
target_sources(fuzz.npy PRIVATE ${files}/host.c ${files}/npy.c ${files}/npy_header.c
                                ${files}/writing.c)
target_link_libraries(fuzz.npy PRIVATE ndcl_system)
target_compile_definitions(fuzz.npy PRIVATE print_error=note_error) # cmocka has that name too.
