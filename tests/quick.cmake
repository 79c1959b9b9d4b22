# The label "quick" marks what `tools/check` runs by default, within four minutes on two cores. Each
# program costs PoCL seconds to compile, so a test belongs here only if it needs few of its own.
get_directory_property(tests TESTS)
list(FILTER tests INCLUDE REGEX "^(base|view|source|plan|store)\\.")
set_tests_properties(${tests} device.choice device.clblast_tuning device.quirks device.stand_in
                     runtime.bounded runtime.contexts runtime.crew runtime.events runtime.loader
                     runtime.log runtime.manifest runtime.pool runtime.settings doctor.setup
                     ops.ownership
                     PROPERTIES LABELS quick)

# A family's sample is one property test, on the signatures that the test marks with IN_SAMPLE.
function(add_sample family program test)
    add_test(NAME sample.${family} COMMAND ${program})
    set_tests_properties(sample.${family} PROPERTIES LABELS quick COST 3
                                                     ENVIRONMENT NDCL_TEST_QUICK=${test})
endfunction()

add_sample(copy ops.copy any_view_copies_to_any_view)
add_sample(cast ops.cast any_view_converts_to_any_view_of_another_type)
add_sample(reverse ops.reverse any_view_reverses_along_any_axes)
add_sample(turn ops.overlap any_square_is_transposed_and_turned_in_one_launch_with_no_second_buffer)
add_sample(reduce ops.reduce any_view_reduces_over_any_axes_into_any_view)
add_sample(scan ops.scan any_view_scans_along_any_axis_into_any_view)
add_sample(map ops.map a_map_pairs_elements_by_index_through_any_views)
add_sample(elementwise ops.apply elements_meet_by_index_in_any_layouts)
add_sample(map_reduce ops.map_reduce a_reduction_pairs_elements_by_index_through_any_views)
add_sample(search ops.map_reduce a_search_finds_the_first_or_last_match_through_any_views)
add_sample(raw ops.raw a_grid_is_rounded_up_to_groups_and_arrays_have_any_strides)
add_sample(matmul ops.matmul our_kernels_multiply_any_views_of_any_type)
