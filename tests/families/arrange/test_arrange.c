// Pads, triangles, turns, stacks and repeats. The model says which element each comes from.
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define NONE ((ndcl_array){0})
#define INTEGERS(...)                                                                              \
    ndcl_host((int64_t[]){__VA_ARGS__}, NDCL_I64, NDCL_SHAPE(LENGTH_OF(((int64_t[]){__VA_ARGS__}))))

// Turns an index of the result into one of the source. Returns false for a constant.
typedef bool index_rule(int64_t *index, const ndcl_shape *source, const void *details);

static void expect_rule(const specimen *to, const specimen *from, index_rule *rule,
                        const void *details, const void *constant)
{
    const size_t width = ndcl_type_size(from->memory.type);
    char *before = allocate_items(from->memory.capacity, width);
    memcpy(before, from->memory.expected, (size_t)from->memory.capacity * width);
    for (int64_t i = 0; i < to->view.count; i++) {
        int64_t index[NDCL_MAX_RANK], flat = 0;
        for (int64_t axis = to->view.shape.rank - 1, rest = i; axis >= 0;
             rest /= to->view.shape.length[axis--])
            index[axis] = rest % to->view.shape.length[axis];
        const bool is_copied = rule(index, &from->view.shape, details);
        for (int axis = 0; axis < from->view.shape.rank; axis++)
            flat = flat * from->view.shape.length[axis] + index[axis];
        memcpy((char *)to->memory.expected + (size_t)to->view.place[i] * width,
               is_copied ? before + (size_t)from->view.place[flat] * width : constant, width);
    }
    free(before);
    expect_contents(&to->memory, SAME_BITS);
}

// A batch of images with their channels first, last or absent.
static ndcl_shape roll_images(bool is_square)
{
    const int64_t most = most_elements() < 100000 ? 12
                         : one_in(4)              ? 140
                                                  : 40,
                  grain = one_in(2) ? 4 : 1;
    const int64_t rows = roll(1, most / grain) * grain,
                  columns = is_square ? rows : roll(1, most / grain) * grain;
    const int64_t channels = most == 40 && one_in(6) ? roll(5, 150) : one_in(2) ? 3 : roll(1, 4);
    return one_in(3) ? NDCL_SHAPE(roll(1, 3), channels, rows, columns)
                     : NDCL_SHAPE(roll(1, 3), rows, columns, channels);
}

typedef struct {
    int64_t before[NDCL_MAX_RANK];
    ndcl_pad_mode mode;
} margins;

static bool pad_rule(int64_t *index, const ndcl_shape *source, const void *details)
{
    const margins *pad = details;
    const int64_t twice = pad->mode == NDCL_PAD_SYMMETRIC;
    for (int axis = 0; axis < source->rank; axis++) {
        const int64_t last = source->length[axis] - 1;
        int64_t i = index[axis] - pad->before[axis];
        while (i < 0 || i > last) {
            if (pad->mode == NDCL_PAD_CONSTANT) return false;
            if (pad->mode == NDCL_PAD_EDGE || last == 0)
                i = i < 0 ? 0 : last;
            else if (pad->mode == NDCL_PAD_WRAP)
                i += i < 0 ? last + 1 : -last - 1;
            else
                i = i < 0 ? -i - twice : 2 * last + twice - i;
        }
        index[axis] = i;
    }
    return true;
}

static void check_pad(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = one_in(3) ? roll_images(false) : roll_shape();
    const ndcl_axes axes = roll_axes(shape.rank);
    const uint64_t constant[2] = {one_in(2) ? 0 : roll_bits(), 0};
    margins pad = {.mode = (ndcl_pad_mode)roll(NDCL_PAD_CONSTANT, NDCL_PAD_SYMMETRIC)};
    ndcl_pad_options options = {sizeof options, .mode = (int32_t)pad.mode};
    if (pad.mode == NDCL_PAD_CONSTANT && constant[0]) options.value = ndcl_scalar(type, constant);

    ndcl_shape padded = shape;
    int64_t widths[NDCL_MAX_RANK][2] = {{0}};
    for (int i = 0; i < (axes.all ? shape.rank : axes.count); i++) {
        const int axis = axes.all ? i : (axes.axis[i] + (int)shape.rank) % (int)shape.rank;
        if (!shape.length[axis] && pad.mode != NDCL_PAD_CONSTANT) continue;
        for (int side = 0; side < 2; side++) {
            const int64_t width = roll(0, one_in(4) ? 70 : 3);
            ndcl_shape wider = padded;
            wider.length[axis] += width;
            if (shape_count(wider) > 2 * shape_count(shape) + 5000) continue;
            padded = wider;
            widths[i][side] = width;
        }
        pad.before[axis] = widths[i][0];
    }
    tell(" pad in mode %d to ", pad.mode);
    tell_shape(padded);
    specimen from = any_specimen(stream, type, shape, MAY_REPEAT),
             to = any_specimen(stream, type, padded, WRITABLE);
    expect_ok(ndcl_pad(stream, to.view.array, from.view.array, axes, *widths, &options));
    expect_rule(&to, &from, pad_rule, &pad, constant);
    free_specimen(&to);
    free_specimen(&from);
}

typedef struct {
    bool is_upper;
    int64_t offset;
} triangle;

// NOLINTNEXTLINE(readability-non-const-parameter): it is an index_rule.
static bool triangle_rule(int64_t *index, const ndcl_shape *source, const void *details)
{
    const triangle *kept = details;
    const int64_t diagonal = index[source->rank - 1] - index[source->rank - 2];
    return kept->is_upper ? diagonal >= kept->offset : diagonal <= kept->offset;
}

static void check_triangle(ndcl_stream *stream, ndcl_type type)
{
    ndcl_shape shape = roll_shape();
    if (shape.rank < 2) shape = roll_images(false);
    const bool in_place = one_in(3);
    const triangle kept = {one_in(2),
                           one_in(9) ? (one_in(2) ? INT64_MIN : INT64_MAX) : roll(-9, 9)};
    tell(" triangle %d from %lld", kept.is_upper, (long long)kept.offset);
    specimen from = any_specimen(stream, type, shape, in_place ? WRITABLE : MAY_REPEAT);
    specimen to = in_place ? from : any_specimen(stream, type, shape, WRITABLE);
    expect_ok((kept.is_upper ? ndcl_triu : ndcl_tril)(stream, to.view.array, from.view.array,
                                                      kept.offset));
    expect_rule(&to, &from, triangle_rule, &kept, (uint64_t[2]){0});
    if (!in_place) free_specimen(&to);
    free_specimen(&from);
}

typedef struct {
    int from, to, batch_rank, batch[NDCL_MAX_RANK];
    const specimen *turns, *flips;
} orientation;

static const unsigned char *choice_of(const specimen *choices, const orientation *how,
                                      const int64_t *index)
{
    int64_t flat = 0;
    for (int i = 0; i < choices->view.shape.rank; i++)
        flat = flat * choices->view.shape.length[i] + index[how->batch[i]];
    return (unsigned char *)choices->memory.expected +
           (size_t)choices->view.place[flat] * ndcl_type_size(choices->memory.type);
}

static bool orient_rule(int64_t *index, const ndcl_shape *source, const void *details)
{
    const orientation *how = details;
    const int64_t last = source->length[how->to] - 1;
    for (int turns = how->turns ? *choice_of(how->turns, how, index) % 4 : 0; turns > 0; turns--) {
        const int64_t row = index[how->from];
        index[how->from] = index[how->to];
        index[how->to] = last - row;
    }
    if (how->flips && memcmp(choice_of(how->flips, how, index), "\0\0\0", 4) != 0)
        index[how->to] = last - index[how->to];
    return true;
}

static specimen roll_choices(ndcl_stream *stream, const orientation *how, ndcl_shape images,
                             bool are_flips)
{
    ndcl_shape shape = {.rank = one_in(4) ? roll(0, how->batch_rank) : how->batch_rank > 0};
    for (int i = 0; i < shape.rank; i++)
        shape.length[i] = images.length[how->batch[i]];
    const specimen choices = any_specimen(one_in(3) ? NULL : stream, NDCL_I32, shape, MAY_REPEAT);
    for (int64_t i = 0; i < choices.memory.capacity && are_flips; i++)
        ((int32_t *)choices.memory.expected)[i] = one_in(2) ? 0 : 1 << roll(0, 30);
    write_expected(&choices.memory);
    return choices;
}

static void check_orient(ndcl_stream *stream, ndcl_type type)
{
    ndcl_shape shape = roll_shape();
    ndcl_axes plane = roll_order(shape.rank);
    if (shape.rank < 2 || !one_in(4)) {
        shape = roll_images(!one_in(4));
        const int first = shape.length[2] == shape.length[3] ? 2 : 1;
        plane = one_in(2) ? NDCL_AXES(first, first + 1) : NDCL_AXES(first + 1, first);
    }
    orientation how = {.from = (plane.axis[0] + (int)shape.rank) % (int)shape.rank,
                       .to = (plane.axis[1] + (int)shape.rank) % (int)shape.rank};
    for (int axis = 0; axis < shape.rank; axis++) {
        if (axis != how.from && axis != how.to) how.batch[how.batch_rank++] = axis;
    }
    tell(" orient from %d to %d", how.from, how.to);
    specimen turns = roll_choices(stream, &how, shape, false),
             flips = roll_choices(stream, &how, shape, true);
    if (shape.length[how.from] == shape.length[how.to]) how.turns = &turns;
    if (!one_in(4)) how.flips = &flips;

    const bool in_place = one_in(8), is_plain = one_in(3);
    specimen from = is_plain ? plain_specimen(stream, type, shape)
                             : any_specimen(stream, type, shape, in_place ? WRITABLE : MAY_REPEAT);
    specimen to = in_place   ? from
                  : is_plain ? plain_specimen(stream, type, shape)
                             : any_specimen(stream, type, shape, WRITABLE);
    expect_ok(ndcl_orient_each(stream, to.view.array, from.view.array,
                               how.turns ? turns.view.array : NONE,
                               how.flips ? flips.view.array : NONE, plane.axis[0], plane.axis[1]));
    expect_rule(&to, &from, orient_rule, &how, NULL);
    if (!in_place) free_specimen(&to);
    free_specimen(&from);
    free_specimen(&flips);
    free_specimen(&turns);
}

static bool tile_rule(int64_t *index, const ndcl_shape *source, const void *details)
{
    (void)details;
    for (int axis = 0; axis < source->rank; axis++)
        index[axis] %= source->length[axis];
    return true;
}

static void check_tile(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    ndcl_shape counts = {.rank = roll(0, shape.rank)}, tiled = shape;
    for (int i = 0; i < counts.rank; i++) {
        counts.length[i] = one_in(40) ? 0
                           : shape_count(tiled) < most_elements() / 2 && shape_count(tiled) < 150000
                               ? roll(1, 3)
                               : 1;
        tiled.length[shape.rank - counts.rank + i] *= counts.length[i];
    }
    specimen from = any_specimen(stream, type, shape, MAY_REPEAT),
             to = any_specimen(stream, type, tiled, WRITABLE);
    expect_ok(ndcl_tile(stream, to.view.array, from.view.array, counts));
    expect_rule(&to, &from, tile_rule, NULL, NULL);
    free_specimen(&to);
    free_specimen(&from);
}

typedef struct {
    int axis;
    int64_t *owners;
} repetition;

static bool repeat_rule(int64_t *index, const ndcl_shape *source, const void *details)
{
    (void)source;
    const repetition *how = details;
    index[how->axis] = how->owners[index[how->axis]];
    return true;
}

static void check_repeat(ndcl_stream *stream, ndcl_type type)
{
    enum { MOST = 9 };
    ndcl_shape shape = roll_shape();
    if (shape.rank == 0) shape = NDCL_SHAPE(1);
    const int axis = roll_axis(shape.rank);
    const int64_t length = shape.length[axis], even = one_in(3) ? roll(0, 3) : -1,
                  rarity = roll(1, 40);
    specimen counts =
        any_specimen(one_in(2) ? stream : NULL, NDCL_I64, NDCL_SHAPE(length), WRITABLE);
    const repetition how = {axis, allocate_items(MOST * length, sizeof(int64_t))};
    ndcl_shape repeated = shape;
    repeated.length[axis] = 0;
    for (int64_t i = 0; i < length; i++) {
        const int64_t count = even >= 0 ? even : one_in(rarity) ? roll(0, MOST) : rarity % 2;
        ((int64_t *)counts.memory.expected)[counts.view.place[i]] = count;
        for (int64_t n = 0; n < count; n++)
            how.owners[repeated.length[axis]++] = i;
    }
    write_expected(&counts.memory);

    specimen from = any_specimen(stream, type, shape, MAY_REPEAT),
             to = any_specimen(stream, type, repeated, WRITABLE);
    expect_ok(ndcl_repeat(stream, to.view.array, from.view.array,
                          even >= 0 ? ndcl_integer(even) : counts.view.array, axis));
    expect_rule(&to, &from, repeat_rule, &how, NULL);
    free_specimen(&to);
    free_specimen(&from);
    free_specimen(&counts);
    free(how.owners);
}

static const ndcl_type types[] = {NDCL_U8, NDCL_F16, NDCL_F32, NDCL_I64, NDCL_C128};

// Which kernels are tested on each of the types.
typedef int variant_list[LENGTH_OF(types)];

static void run_cases(void (*check)(ndcl_stream *, ndcl_type), const variant_list chosen, int cases)
{
    int seed = 0;
    for (int type = 0; type < LENGTH_OF(types); type++) {
        for (EACH_VARIANT(variant), seed += cases) {
            for (int i = 0; i < case_count(cases) && is_tested(variant, chosen[type]); i++) {
                begin_case(seed + i);
                tell(" %s", ndcl_type_name(types[type]));
                check(variant_stream(variant), types[type]);
            }
        }
    }
}

SAMPLE_TEST(any_view_is_padded_in_any_mode)
{
    run_cases(check_pad, (variant_list){ON_BOTH, 0, ON_ALL | IN_SAMPLE}, 100);
}

TEST(any_batch_keeps_a_triangle)
{
    run_cases(check_triangle, (variant_list){0, 0, ON_BOTH}, 100);
}

TEST(any_image_is_flipped_and_turned_by_its_own_choice)
{
    run_cases(check_orient, (variant_list){ON_BOTH, 0, ON_BOTH}, 100);
}

TEST(any_view_is_tiled)
{
    run_cases(check_tile, (variant_list){0, 0, ON_CPU}, 100);
}

TEST(any_view_is_repeated_evenly_or_by_counts)
{
    run_cases(check_repeat, (variant_list){0, 0, ON_CPU}, 100);
}

static void expect_result(ndcl_stream *stream, ndcl_array *result, ndcl_shape shape,
                          value_list values)
{
    expect_shape(*result, shape);
    expect_values(stream, *result, values);
    expect_ok(ndcl_release(result));
}

TEST(wide_margins_are_those_of_numpy)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(3), 1), r = {0};
    const value_list expected[] = {
        VALUES(0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0), VALUES(1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3),
        VALUES(2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3), VALUES(2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1),
        VALUES(2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1)};
    for (int mode = 0; mode < LENGTH_OF(expected); mode++) {
        const ndcl_pad_options options = {sizeof options, .mode = mode};
        expect_ok(ndcl_pad(s, ndcl_new(&r), a, NDCL_AXES(0), (int64_t[]){5, 4}, &options));
        expect_result(s, &r, NDCL_SHAPE(12), expected[mode]);
    }
    expect_ok(ndcl_release(&a));
}

TEST(a_source_may_overlap_its_destination)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(4), 1);
    const ndcl_array start = ndcl_slice(a, 0, 0, 2, 1), square = ndcl_reshape(a, NDCL_SHAPE(2, 2));
    expect_ok(ndcl_triu(s, square, ndcl_transpose(square), 0));
    expect_values(s, a, VALUES(1, 3, 0, 4));
    expect_ok(ndcl_repeat(s, a, start, ndcl_integer(2), 0));
    expect_values(s, a, VALUES(1, 1, 3, 3));
    expect_ok(ndcl_pad(s, a, start, NDCL_AXES(0), (int64_t[]){1, 1}, NULL));
    expect_values(s, a, VALUES(0, 1, 1, 0));
    expect_ok(ndcl_tile(s, a, start, NDCL_SHAPE(2)));
    expect_result(s, &a, NDCL_SHAPE(4), VALUES(0, 1, 0, 1));
}

TEST(stacks_tiles_and_triangles_add_axes)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(2), 1), r = {0};
    const ndcl_array layers[] = {a, ndcl_flip(a, NDCL_AXES(0)), a};
    expect_ok(ndcl_stack(s, ndcl_new(&r), 3, layers, 0));
    expect_result(s, &r, NDCL_SHAPE(3, 2), VALUES(1, 2, 2, 1, 1, 2));
    expect_ok(ndcl_stack(s, ndcl_new(&r), 3, layers, -1));
    expect_result(s, &r, NDCL_SHAPE(2, 3), VALUES(1, 2, 1, 2, 1, 2));
    expect_ok(ndcl_tile(s, ndcl_new(&r), a, NDCL_SHAPE(2, 1, 2)));
    expect_result(s, &r, NDCL_SHAPE(2, 1, 4), VALUES(1, 2, 1, 2, 1, 2, 1, 2));
    expect_ok(ndcl_tril(s, ndcl_new(&r), a, 0));
    expect_result(s, &r, NDCL_SHAPE(2, 2), VALUES(1, 0, 1, 2));
    expect_ok(ndcl_release(&a));
}

TEST(each_is_one_launch_with_no_scratch_memory)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *s = ndcl_default_stream(device);
    const ndcl_array images = array_filled(s, NDCL_F32, NDCL_SHAPE(2, 20, 20, 3), 1),
                     inner = NDCL_SLICE(images, NDCL_WHOLE, NDCL_SPAN(0, 10));
    const ndcl_array to = array_filled(s, NDCL_F32, ndcl_shape_of(images), 0),
                     turns = array_counting(s, NDCL_I32, NDCL_SHAPE(2), 0);
    const uint64_t launches = counters_of(device).launches, peak = memory_of(device).peak_in_use;
    expect_ok(ndcl_pad(s, to, inner, NDCL_AXES(1), (int64_t[]){4, 6}, NULL));
    expect_ok(ndcl_tile(s, to, inner, NDCL_SHAPE(2, 1, 1)));
    expect_ok(ndcl_repeat(s, to, inner, ndcl_integer(2), 1));
    expect_ok(ndcl_orient_each(s, to, images, turns, turns, 1, 2));
    expect_ok(ndcl_tril(s, to, to, 0));
    assert_int_equal(counters_of(device).launches - launches, 5);
    assert_int_equal(memory_of(device).peak_in_use, peak);
    ndcl_close(device);
}

TEST(bad_widths_counts_and_choices_are_refused)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(2, 3, 4), 1), r = {0};
    const ndcl_array out = ndcl_new(&r), empty = ndcl_slice(a, 0, 0, 0, 1);
    const ndcl_axes first = NDCL_AXES(0);
    const int64_t ones[] = {1, 1};
    ndcl_pad_options options = {sizeof options, .mode = NDCL_PAD_EDGE};
    expect_error(ndcl_pad(s, out, a, first, (int64_t[]){1, -1}, NULL), NDCL_ERROR_ARGUMENT,
                 "negative");
    expect_error(ndcl_pad(s, out, a, first, (int64_t[]){INT64_MAX, 0}, NULL), NDCL_ERROR_SHAPE,
                 "overflows");
    expect_error(ndcl_pad(s, out, a, first, NULL, NULL), NDCL_ERROR_ARGUMENT, "widths is null");
    expect_error(ndcl_pad(s, out, empty, first, ones, &options), NDCL_ERROR_SHAPE,
                 "axis 0 is empty");
    options.value = ndcl_real(1e99);
    expect_error(ndcl_pad(s, out, a, first, ones, &options), NDCL_ERROR_ARGUMENT,
                 "options.value is set");
    options.mode = NDCL_PAD_CONSTANT;
    expect_error(ndcl_pad(s, out, a, first, ones, &options), NDCL_ERROR_TYPE, "does not fit f32");
    options.mode = 5;
    expect_error(ndcl_pad(s, out, a, first, ones, &options), NDCL_ERROR_ARGUMENT,
                 "options.mode is 5");

    expect_error(ndcl_stack(s, out, 2, (ndcl_array[]){a, empty}, 0), NDCL_ERROR_SHAPE,
                 "sources[1] has shape (0, 3, 4)");
    expect_error(ndcl_stack(s, out, 1, &a, 4), NDCL_ERROR_AXIS, "axis 4");
    expect_error(ndcl_stack(s, out, 0, &a, 0), NDCL_ERROR_ARGUMENT, "count is 0");
    expect_error(ndcl_tile(s, out, a, NDCL_SHAPE(-1)), NDCL_ERROR_ARGUMENT, "negative");
    expect_error(ndcl_tile(s, out, a, NDCL_SHAPE(INT64_MAX)), NDCL_ERROR_SHAPE, "overflows");
    expect_error(ndcl_repeat(s, out, a, ndcl_real(1.5), 0), NDCL_ERROR_TYPE, "counts is 1.5");
    expect_error(ndcl_repeat(s, out, a, INTEGERS(1, 2, 3), 0), NDCL_ERROR_SHAPE, "(3,) to (2,)");
    expect_error(ndcl_repeat(s, out, a, INTEGERS(4, -3), 0), NDCL_ERROR_ARGUMENT,
                 "-3, which is negative");
    expect_error(ndcl_repeat(s, out, a, INTEGERS(INT64_MAX, INT64_MAX), 0), NDCL_ERROR_ARGUMENT,
                 "too large");
    expect_error(ndcl_orient_each(s, out, a, INTEGERS(0, 1), NONE, 1, 2), NDCL_ERROR_SHAPE,
                 "only squares");
    expect_error(ndcl_orient_each(s, out, a, NONE, INTEGERS(0, 1, 0), 1, 2), NDCL_ERROR_SHAPE,
                 "flips has shape (3,)");
    expect_error(ndcl_orient_each(s, out, a, NONE, a, 1, 2), NDCL_ERROR_TYPE, "flips is f32");
    expect_error(ndcl_orient_each(s, out, a, NONE, NONE, 1, -2), NDCL_ERROR_AXIS, "repeated");
    assert_int_equal(r.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_padded_in_any_mode),
        cmocka_unit_test(any_batch_keeps_a_triangle),
        cmocka_unit_test(any_image_is_flipped_and_turned_by_its_own_choice),
        cmocka_unit_test(any_view_is_tiled),
        cmocka_unit_test(any_view_is_repeated_evenly_or_by_counts),
        cmocka_unit_test(wide_margins_are_those_of_numpy),
        cmocka_unit_test(a_source_may_overlap_its_destination),
        cmocka_unit_test(stacks_tiles_and_triangles_add_axes),
        cmocka_unit_test(each_is_one_launch_with_no_scratch_memory),
        cmocka_unit_test(bad_widths_counts_and_choices_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
