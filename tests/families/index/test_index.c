// Takes, puts and reductions at indices, against a model that handles one element at a time.
#include "support/arrays/guarded.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/reductions.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_index.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 4, MOST_ELEMENTS = 100000, STRAY = -1 };

// The reductions stand for themselves.
enum { TAKE = -1, PUT = 0 };

typedef struct {
    bool is_along;
    ndcl_index_options options;
    ndcl_shape array, positions, selected;
    int first; // The axis of `selected` at which those of `positions` begin.
    ndcl_axes axes;
    specimen indices[MOST_AXES];
    ndcl_array given[MOST_AXES];
} index_case;

static int64_t roll_length(int64_t most)
{
    static const int64_t lengths[] = {1, 2, 3, 4, 8, 16, 17, 64, 130, 1000, 5000, 70000};
    if (one_in(60)) return 0;
    const int64_t length = lengths[roll(0, LENGTH_OF(lengths) - 1)];
    return length <= most ? length : roll(1, most);
}

static ndcl_shape roll_lengths(int rank, int64_t most)
{
    ndcl_shape shape = {rank, {0}};
    const ndcl_axes order = roll_order(rank);
    for (int i = 0; i < rank; i++) {
        const int64_t length = shape.length[(order.axis[i] + rank) % rank] = roll_length(most);
        most /= length ? length : 1;
    }
    return shape;
}

// Any length may become 1, and leading ones may go.
static ndcl_shape roll_narrower(ndcl_shape shape, bool keeps_rank)
{
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.length[axis] && one_in(8)) shape.length[axis] = 1;
    while (!keeps_rank && shape.rank && shape.length[0] == 1 && one_in(2))
        memmove(shape.length, shape.length + 1, (size_t)--shape.rank * sizeof *shape.length);
    return shape;
}

static void find_digits(int64_t *digits, ndcl_shape shape, int64_t flat)
{
    for (int64_t axis = shape.rank - 1; axis >= 0; flat /= shape.length[axis--])
        digits[axis] = flat % shape.length[axis];
}

// The element of a view that broadcasting gives for an index of `rank` digits.
static int64_t place_at(const modelled_view *view, const int64_t *digits, int64_t rank)
{
    int64_t flat = 0;
    for (int axis = 0; axis < view->shape.rank; axis++) {
        const int64_t length = view->shape.length[axis];
        flat = flat * length + digits[rank - view->shape.rank + axis] % length;
    }
    return view->place[flat];
}

static specimen roll_indices(ndcl_stream *stream, ndcl_shape shape, int64_t length, bool may_stray)
{
    const ndcl_type type = (ndcl_type)roll(NDCL_I8, NDCL_U64);
    const bool is_signed = kind_letter(type) == 'i';
    // An upload may need a copy's program, which other tests have built only for some widths.
    const bool on_host = one_in(3) && ndcl_type_size(type) == 4 && !quick_test();
    specimen indices = any_specimen(on_host ? NULL : stream, type, shape, MAY_REPEAT);
    const int64_t limit = ndcl_type_size(type) == 1   ? 127
                          : ndcl_type_size(type) == 2 ? 32767
                                                      : length;
    int64_t bound = one_in(4) ? roll(1, 3) : limit;
    bound = bound < length ? bound : length;
    for (int64_t i = 0; i < indices.view.count; i++) {
        // The memory's own random bits are nearly always out of range.
        if (may_stray && one_in(4)) continue;
        const int64_t index = roll(is_signed ? -bound - may_stray : 0, bound - !may_stray);
        store_number(type, indices.memory.expected, indices.view.place[i],
                     (number){(long double)index, 0, true});
    }
    write_expected(&indices.memory);
    return indices;
}

static void roll_axes_and_positions(index_case *c, int64_t most)
{
    c->axes = roll_order(c->array.rank);
    c->axes.count = c->is_along || one_in(2) ? 1 : (int32_t)roll(1, c->array.rank);
    ndcl_shape slice = c->array;
    for (int i = 0; i < c->axes.count; i++) {
        const int axis = c->axes.axis[i] = (c->axes.axis[i] + (int)slice.rank) % (int)slice.rank;
        if (!c->array.length[axis]) c->array.length[axis] = 1;
        slice.length[axis] = 1;
    }
    most = most / (shape_count(slice) + 1) + 1;
    c->positions = c->is_along ? slice : roll_lengths((int)roll(0, 2), most);
    if (c->is_along) c->positions.length[c->axes.axis[0]] = roll_length(most);
}

static void find_selected_shape(index_case *c)
{
    c->selected = c->positions;
    if (c->is_along) return;
    int runs = 0;
    for (int axis = (int)c->array.rank - 1; axis >= 0; axis--) {
        if (!lists_axis(c->axes, axis, c->array.rank)) continue;
        if (axis == 0 || !lists_axis(c->axes, axis - 1, c->array.rank))
            c->first = runs++ ? 0 : axis;
    }
    c->selected.rank = 0;
    for (int axis = 0; axis < c->array.rank; axis++) {
        for (int i = 0; axis == c->first && i < c->positions.rank; i++)
            c->selected.length[c->selected.rank++] = c->positions.length[i];
        if (!lists_axis(c->axes, axis, c->array.rank))
            c->selected.length[c->selected.rank++] = c->array.length[axis];
    }
}

static index_case roll_case(ndcl_stream *stream, bool is_along, int64_t most)
{
    index_case c = {is_along,
                    .options = {sizeof c.options, .mode = one_in(2) ? 0 : (int32_t)roll(1, 2)}};
    c.array = roll_lengths((int)roll(1, MOST_AXES), most);
    roll_axes_and_positions(&c, most);
    find_selected_shape(&c);
    tell(" mode %d%s, array", c.options.mode, is_along ? " along" : "");
    tell_shape(c.array);
    tell_axes(c.axes);
    tell_shape(c.positions);

    const int whole = (int)roll(0, c.axes.count - 1);
    for (int i = 0; i < c.axes.count; i++) {
        ndcl_shape shape =
            i == whole && !is_along ? c.positions : roll_narrower(c.positions, is_along);
        if (is_along) shape.length[c.axes.axis[0]] = c.positions.length[c.axes.axis[0]];
        c.indices[i] = roll_indices(stream, shape, c.array.length[c.axes.axis[i]],
                                    c.options.mode || one_in(8));
        c.given[i] = c.indices[i].view.array;
    }
    return c;
}

static int64_t model_index(long double index, int64_t length, int mode)
{
    if (mode == NDCL_INDEX_CLIP) return (int64_t)fmaxl(0, fminl(index, (long double)length - 1));
    if (mode == NDCL_INDEX_WRAP) index = fmodl(index, (long double)length);
    if (index < 0) index += (long double)length;
    return index >= 0 && index < (long double)length ? (int64_t)index : STRAY;
}

// Where the selected element with those digits lies in the array's memory, or STRAY.
static int64_t find_selected(const index_case *c, const modelled_view *array, const int64_t *digits)
{
    int64_t own[MOST_AXES];
    for (int axis = 0, next = 0; axis < c->array.rank; axis++) {
        if (next == c->first && axis == c->first) next += (int)c->positions.rank;
        if (c->is_along)
            own[axis] = digits[axis];
        else if (!lists_axis(c->axes, axis, c->array.rank))
            own[axis] = digits[next++];
    }
    for (int i = 0; i < c->axes.count; i++) {
        const specimen *indices = &c->indices[i];
        const int64_t place = place_at(&indices->view, digits + c->first, c->positions.rank);
        const number index = load_number(indices->memory.type, indices->memory.expected, place);
        const int axis = c->axes.axis[i];
        own[axis] = model_index(index.real, c->array.length[axis], c->options.mode);
        if (own[axis] == STRAY) return STRAY;
    }
    return place_at(array, own, c->array.rank);
}

static ndcl_status run(ndcl_stream *s, int operation, const index_case *c, ndcl_array array,
                       ndcl_array other)
{
    const int axis = c->axes.axis[0], count = c->axes.count;
    const ndcl_index_options *options = &c->options;
    if (operation == TAKE) {
        if (c->is_along) return ndcl_take_along_axis(s, other, array, c->given[0], axis, options);
        if (count == 1) return ndcl_take(s, other, array, c->given[0], axis, options);
        return ndcl_gather(s, other, array, count, c->given, c->axes, options);
    }
    if (operation == PUT) {
        if (c->is_along) return ndcl_put_along_axis(s, array, c->given[0], other, axis, options);
        if (count == 1) return ndcl_put(s, array, c->given[0], other, axis, options);
        return ndcl_scatter(s, array, count, c->given, other, c->axes, options);
    }
    return ndcl_reduce_at(s, array, (ndcl_reduction)operation, count, c->given, other, c->axes,
                          options);
}

static void model_element(int operation, const specimen *array, int64_t at, const specimen *other,
                          int64_t other_at)
{
    const ndcl_type type = array->memory.type;
    const size_t width = ndcl_type_size(type);
    char *ours = array->memory.expected,
         *theirs = (char *)other->memory.expected + other_at * (int64_t)width;
    if (at == STRAY) {
        memset(theirs, 0, width);
        return;
    }
    ours += at * (int64_t)width;
    if (operation == TAKE || operation == PUT) {
        memcpy(operation == TAKE ? theirs : ours, operation == TAKE ? ours : theirs, width);
        return;
    }
    const number pair[] = {load_number(type, ours, 0), load_number(type, theirs, 0)};
    store_number(type, ours, 0, find_reference((ndcl_reduction)operation)->reduce(pair, 2, type));
}

// Returns whether an index was out of range.
static bool model(int operation, const index_case *c, const specimen *array, const specimen *other)
{
    const int64_t count = shape_count(c->selected);
    int64_t digits[NDCL_MAX_RANK], *places = allocate_items(count, sizeof *places);
    bool strays = false;
    for (int64_t i = 0; i < count; i++) {
        find_digits(digits, c->selected, i);
        places[i] = find_selected(c, &array->view, digits);
        strays |= places[i] == STRAY;
    }
    for (int64_t i = 0; i < count && (operation == TAKE || !strays); i++) {
        find_digits(digits, c->selected, i);
        model_element(operation, array, places[i], other,
                      place_at(&other->view, digits, c->selected.rank));
    }
    free(places);
    return strays;
}

// Small whole numbers, whose sums are exact in any order, and now and then a NaN.
static void fill_for_folding(const specimen *sample)
{
    const ndcl_type type = sample->memory.type;
    const bool is_exact = holds_integers(type) || type == NDCL_BOOL;
    if (is_exact && type != NDCL_BOOL) return;
    for (int64_t i = 0; i < sample->view.count; i++) {
        number value = {(long double)roll(-2, 2), (long double)roll(-2, 2), is_exact};
        if (!is_exact && one_in(2 * sample->view.count)) value = (number){NAN, NAN, false};
        if (kind_letter(type) != 'c') value.imaginary = 0;
        store_number(type, sample->memory.expected, sample->view.place[i], value);
    }
    write_expected(&sample->memory);
}

static void check_case(kernel_variant variant, int operation, ndcl_type type)
{
    ndcl_stream *stream = variant_stream(variant);
    tell(" operation %d on %s", operation, ndcl_type_name(type));
    const bool folds = operation > PUT;
    const int64_t most = folds && type == NDCL_F16 ? 400 : one_in(4) ? MOST_ELEMENTS : 4000;
    index_case c =
        roll_case(stream, !folds && one_in(3), most < most_elements() ? most : most_elements());

    specimen array = any_specimen(stream, type, c.array, operation == TAKE ? MAY_REPEAT : WRITABLE);
    specimen other = operation == TAKE
                         ? any_specimen(stream, type, c.selected, WRITABLE)
                         : any_specimen(stream, type, roll_narrower(c.selected, false), MAY_REPEAT);
    if (folds) {
        fill_for_folding(&array);
        fill_for_folding(&other);
    }
    expect_ok(run(stream, operation, &c, array.view.array, other.view.array));
    if (model(operation, &c, &array, &other))
        expect_error(ndcl_wait(stream), NDCL_ERROR_SHAPE, "is out of range");
    expect_contents(&array.memory, folds ? SAME_VALUES : SAME_BITS);
    expect_contents(&other.memory, SAME_BITS);

    for (int i = 0; i < c.axes.count; i++)
        free_specimen(&c.indices[i]);
    free_specimen(&other);
    free_specimen(&array);
}

static const struct {
    int operation;
    ndcl_type type;
    int variants;
} everyday[] = {
    {TAKE, NDCL_F32, ON_BOTH | IN_SAMPLE},
    {TAKE, NDCL_U8, ON_BOTH},
    {PUT, NDCL_F32, ON_BOTH},
    {NDCL_SUM, NDCL_F32, ON_BOTH},
    {NDCL_SUM, NDCL_BOOL, ON_CPU},
    {NDCL_MIN, NDCL_F32, ON_CPU},
};

static int variants_for(int operation, ndcl_type type)
{
    for (int i = 0; i < LENGTH_OF(everyday); i++)
        if (everyday[i].operation == operation && everyday[i].type == type)
            return everyday[i].variants;
    return 0;
}

SAMPLE_TEST(any_view_is_read_and_written_at_any_indices)
{
    enum { CASES = 120 };
    static const int operations[] = {TAKE, PUT, NDCL_SUM, NDCL_MIN, NDCL_MAX};
    int seed = 0;
    for (int which = 0; which < LENGTH_OF(operations); which++) {
        const int operation = operations[which];
        for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
            for (EACH_VARIANT(variant), seed += CASES) {
                if (!is_tested(variant, variants_for(operation, type))) continue;
                if (operation > PUT && !computes_in(variant, type)) continue;
                for (int i = 0; i < case_count(CASES); i++) {
                    begin_case(seed + i);
                    check_case(variant, operation, type);
                }
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_read_and_written_at_any_indices),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
