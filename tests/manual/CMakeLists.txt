set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tools:${PROJECT_SOURCE_DIR}/tests
           NDCL_BUILD=${PROJECT_BINARY_DIR} ${NDCL_PYTHON} -B -m)

# Rewrites the API reference, the man page and the completions.
add_custom_target(manual COMMAND ${python} manual $<TARGET_FILE:ndcl_command> VERBATIM)

# Snippets are built as a user would build them, and could not load a sanitized library.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    add_test(NAME manual COMMAND ${python} pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(manual PROPERTIES COST 1)
endif()
