# The system's Python comes first, since it is the one that sees the system's packages.
find_program(NDCL_PYTHON python3 HINTS /usr/bin REQUIRED)

# test_NAME.py becomes the test cli.NAME.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "cli.\\1" name ${script})
    add_test(NAME ${name} COMMAND ${NDCL_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES COST 1 ENVIRONMENT
                                            NDCL_COMMAND=$<TARGET_FILE:ndcl_command>)
endforeach()
set_tests_properties(cli.commands cli.replacing cli.source PROPERTIES LABELS quick)
