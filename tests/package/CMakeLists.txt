# ndcl inside other people's builds and programs. A sanitized library would not load into those.
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
    return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "package.\\1" name ${script})
    add_test(NAME ${name} COMMAND ${NDCL_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES COST 1 ENVIRONMENT NDCL_BUILD=${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(package.abi PROPERTIES LABELS quick)
set_tests_properties(package.builds package.released PROPERTIES COST 2)

# The tests build these as a user would. The target only tells the linter how.
pkg_check_modules(OPEN_MPI REQUIRED IMPORTED_TARGET ompi-c)
add_library(consumers OBJECT EXCLUDE_FROM_ALL
            ${PROJECT_SOURCE_DIR}/docs/examples/cluster.c consumer.c released/first.c)
target_link_libraries(consumers PRIVATE ndcl::ndcl PkgConfig::OPEN_MPI)
