# The label "quick" marks what `tools/check` runs by default, within four minutes on two cores. Each
# program costs PoCL seconds to compile, so a test belongs here only if it needs few of its own.
get_directory_property(tests TESTS)
list(FILTER tests INCLUDE REGEX "^(base|view|layout|program|store|declared|tune)\\.|\\.(plan|listing)$")
set_tests_properties(${tests} call.ownership device.choice device.quirks device.stand_in doctor.setup
                     families.matmul.clblast_tuning runtime.contexts runtime.events runtime.settings
                     runtime.memory.bounded runtime.memory.crew runtime.memory.pool
                     runtime.programs.loader runtime.programs.log runtime.programs.manifest
                     runtime.programs.profile scope.ownership
                     PROPERTIES LABELS quick)

# Each SAMPLE_TEST also runs alone, on the signatures that it marks with IN_SAMPLE.
foreach(source IN LISTS programs)
    file(STRINGS ${source} samples REGEX "^SAMPLE_TEST\\(")
    string(REGEX REPLACE "/test_(.*)\\.c$" "/\\1" program ${source})
    string(REPLACE / . program ${program})
    foreach(line IN LISTS samples)
        string(REGEX REPLACE ".*\\((.*)\\)" "\\1" test ${line})
        add_test(NAME sample.${test} COMMAND ${program})
        set_tests_properties(sample.${test} PROPERTIES LABELS quick COST 3
                                                       ENVIRONMENT NDCL_TEST_QUICK=${test})
        # A family whose sizes can be tuned runs it again, on a seeded choice of their candidates.
        if(program MATCHES "\\.(copy|reverse|reduce|scan|map|sort|matmul|fft)$")
            add_test(NAME tuned.${test} COMMAND ${program})
            set_tests_properties(tuned.${test} PROPERTIES
                                 ENVIRONMENT "NDCL_TEST_QUICK=${test};NDCL_TEST_SIZES=1")
        endif()
    endforeach()
endforeach()
