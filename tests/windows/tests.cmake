find_program(NDCL_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME windows.command COMMAND ${NDCL_PYTHON} -B -m pytest -q -p no:cacheprovider
                                      ${CMAKE_CURRENT_LIST_DIR}/test_command.py)
set_tests_properties(windows.command PROPERTIES LABELS quick COST 3 ENVIRONMENT
                     "NDCL_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")

set(sample windows.system store.entry families.reverse.reverse)
set_tests_properties(${sample} PROPERTIES LABELS quick)
add_custom_target(quick_tests DEPENDS ${sample} ndcl_command ndcl_static)
