set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS injector.c)
file(STRINGS injector.c wrappers REGEX "^[A-Z]+\\(")
list(TRANSFORM wrappers REPLACE "^[A-Z]+\\(([A-Za-z_]+).*" "LINKER:--wrap=\\1")

add_library(fault_sweep OBJECT injector.c ledger.c scene.c sweep.c)
target_link_libraries(fault_sweep PUBLIC test_support)
target_link_options(fault_sweep INTERFACE ${wrappers})
foreach(name arrange count fft index masks opening operations products scopes select sharing sort)
    target_link_libraries(faults.${name} PRIVATE fault_sweep)
endforeach()

add_test(NAME faults.coverage COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-coverage
                                      $<TARGET_FILE:ndcl_internal> ${wrappers})
set_tests_properties(faults.coverage PROPERTIES LABELS quick)
