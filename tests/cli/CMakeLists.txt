# The system's Python comes first, since it is the one that sees the system's packages.
find_program(NDCL_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME cli COMMAND ${NDCL_PYTHON} -B -m pytest -q -p no:cacheprovider
                          ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST cli PROPERTY ENVIRONMENT NDCL_COMMAND=$<TARGET_FILE:ndcl_command>)
