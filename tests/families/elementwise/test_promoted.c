// Inputs that a function converts as it reads them.
#include "support/arrays/guarded.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <ndcl_math.h>

static bool is_promoted(ndcl_type from, ndcl_type to)
{
    const size_t room = ndcl_type_size(to) / (kind_letter(to) == 'c' ? 2 : 1);
    if (kind_letter(from) == 'c' || ndcl_type_size(from) > room) return false;
    if (kind_letter(from) == 'f') return !holds_integers(to);
    return kind_letter(from) != 'i' || kind_letter(to) != 'u';
}

// The same program is given the input as it is, and as the host has converted it.
static void check_sum(kernel_variant variant, ndcl_type from, ndcl_type to)
{
    ndcl_stream *stream = variant_stream(variant);
    tell(" %s as %s", ndcl_type_name(from), ndcl_type_name(to));
    const ndcl_shape shape = roll_shape();
    const bool is_usual = one_in(2); // A new output, and inputs that are broadcast.
    specimen given = is_usual ? broadcast_specimen(stream, from, shape)
                              : any_specimen(stream, from, shape, MAY_REPEAT);
    specimen converted = plain_specimen(stream, to, shape);
    specimen other = is_usual ? broadcast_specimen(stream, to, shape)
                              : any_specimen(stream, to, shape, MAY_REPEAT);
    specimen sum =
        is_usual ? plain_specimen(stream, to, shape) : any_specimen(stream, to, shape, WRITABLE);
    model_copy(&converted, &given);
    write_expected(&converted.memory);

    const ndcl_apply_options options = {sizeof options, .type = (int32_t)to};
    const int place = (int)roll(0, 1);
    ndcl_array inputs[] = {other.view.array, other.view.array};
    inputs[place] = converted.view.array;
    expect_ok(ndcl_apply(stream, sum.view.array, NDCL_ADD, 2, inputs, &options));
    expect_ok(ndcl_download(stream,
                            ndcl_host(sum.memory.expected, to, NDCL_SHAPE(sum.memory.capacity)),
                            sum.memory.whole));
    expect_ok(ndcl_copy(stream, sum.view.array, other.view.array));

    const uint64_t launches = count_launches(variant);
    inputs[place] = given.view.array;
    expect_ok(ndcl_apply(stream, sum.view.array, NDCL_ADD, 2, inputs, &options));
    // Past its cache, a CPU first copies any transposed input.
    if (shape.rank < 8 && (variant != CPU_KERNELS || shape_count(shape) < 4096))
        assert_in_range(count_launches(variant) - launches, 0, 1);
    expect_contents(&sum.memory, SAME_VALUES);

    free_specimen(&given);
    free_specimen(&converted);
    free_specimen(&other);
    free_specimen(&sum);
}

TEST(any_narrower_input_gives_what_its_cast_does_in_one_launch)
{
    static const struct {
        ndcl_type type;
        int variants;
    } targets[] = {{NDCL_F32, ON_BOTH}, {NDCL_F64, ON_BOTH}, {NDCL_F16, ON_GPU},
                   {NDCL_I8, 0},        {NDCL_I16, ON_CPU},  {NDCL_I32, 0},
                   {NDCL_I64, 0},       {NDCL_C64, ON_GPU},  {NDCL_C128, 0}};
    for (int i = 0; i < LENGTH_OF(targets); i++) {
        const ndcl_type to = targets[i].type;
        for (EACH_VARIANT(variant)) {
            if (!is_tested(variant, targets[i].variants) || !computes_in(variant, to)) continue;
            for (int seed = 0; seed < case_count(10) * NDCL_F64; seed++) {
                const ndcl_type from = (ndcl_type)(FIRST_TESTED_TYPE + seed % NDCL_F64);
                begin_case(seed);
                if (is_promoted(from, to)) check_sum(variant, from, to);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_narrower_input_gives_what_its_cast_does_in_one_launch),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
