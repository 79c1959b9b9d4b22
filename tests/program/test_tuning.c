#include "families/copy/family.h"
#include "support/devices/any_sizes.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <string.h>

static const paper_device *each_device(int index)
{
    return index < PAPER_GPUS ? &paper_gpus[index] : index == PAPER_GPUS ? &paper_cpu : NULL;
}

TEST(each_usual_size_is_a_candidate_that_suits_its_device)
{
    for (int i = 0; each_device(i); i++) {
        device_traits real = each_device(i)->traits;
        if (real.wave_size < 16) real.wave_size = 16; // As for a device that is opened.
        const device_traits *traits = &real;
        int sizes = 0;
        for (tunable_place place = {0}; next_tunable(&place, traits); sizes++) {
            int32_t candidates[MAX_CANDIDATES];
            int left = list_candidates(&place, traits, candidates);
            while (left && candidates[left - 1] != usual_at(&place, traits))
                left--;
            if (!left) fail_case("%s on the %s device", place.name, each_device(i)->name);
        }
        assert_true(sizes > 50);
    }
}

TEST(any_sizes_keep_each_kernel_within_the_largest_group)
{
    for (int seed = 0; seed < 10 * (PAPER_GPUS + 1); seed++) {
        device_traits traits = each_device(seed % (PAPER_GPUS + 1))->traits;
        tuned_sizes sizes;
        draw_tuned_sizes(traits, (uint64_t)seed, &sizes);
        assert_true(sizes.count < MAX_TUNED_VARIETIES);
        expect_ok(parse_sizes("", &traits, &sizes));
        traits.tuned = &sizes;
        catalogue_row row;
        for (int index = 0; read_catalogue(index, &row); index++) {
            if (!row.id.family->tuning) continue;
            const kernel_list list = list_kernels(row.id, &traits);
            for (int kernel = 0; kernel < MAX_KERNELS; kernel++)
                assert_true(list.kernel[kernel].group_size <= (size_t)traits.group_size);
        }
    }
}

TEST(a_size_changes_only_the_programs_of_its_width)
{
    device_traits traits = paper_gpus[0].traits;
    tuned_sizes sizes = {0};
    expect_ok(parse_sizes("copy.w4.tile_reads=32,\ncopy.w4.tile_reads=128 ", &traits, &sizes));
    traits.tuned = &sizes;
    const signature words = copy_signature(NDCL_I32, NDCL_I32),
                    shorts = copy_signature(NDCL_F16, NDCL_F16);
    assert_int_equal(size_kernel(words, COPY_TILED_PACKS, &traits).side[SOURCE], 128);
    assert_int_equal(size_kernel(shorts, COPY_TILED_PACKS, &traits).side[SOURCE], 64);
}

static void expect_refused(const char *text, const char *words)
{
    tuned_sizes sizes = {0};
    expect_error(parse_sizes(text, &paper_gpus[0].traits, &sizes), NDCL_ERROR_ARGUMENT, words);
}

TEST(sizes_that_could_give_a_wrong_result_are_refused)
{
    expect_refused("copy.w4.tile_reads=48", "a value that the size cannot take");
    expect_refused("copy.w4.tile_reads=64x", "a value that the size cannot take");
    expect_refused("copy.w4.tile_reads=4294967360", "a value that the size cannot take");
    expect_refused("copy.w4.tile_reads=", "a value that the size cannot take");
    expect_refused("copy.w4.tile_reads", "not NAME=VALUE");
    expect_refused("copy.w3.tile_reads=64", "not NAME=VALUE");
    expect_refused("copy.w4.stage_kib=80", "a size of this device");
    // The first takes 64 KiB of local memory, and the second leaves work-items without a square.
    expect_refused("copy.w4.tile_reads=128,copy.w4.tile_writes=128", "does not suit");
    expect_refused("copy.w1.tile_reads=32", "does not suit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_usual_size_is_a_candidate_that_suits_its_device),
        cmocka_unit_test(any_sizes_keep_each_kernel_within_the_largest_group),
        cmocka_unit_test(a_size_changes_only_the_programs_of_its_width),
        cmocka_unit_test(sizes_that_could_give_a_wrong_result_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
