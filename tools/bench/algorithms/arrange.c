// Pads, and a turn for each image. A workload's `axis` and the next are the plane.
#include "bench/algorithms/algorithm.h"

#include <string.h>

enum { IMAGE_MARGIN = 3, CHECKED = 1 << 16 };

static exit_status make_floats(trial *t)
{
    return add_normal(t, t->shape, RANDOM);
}

static exit_status make_bytes(trial *t)
{
    const int64_t *length = t->shape.length, count = length[0] * length[1] * length[2] * length[3];
    uint8_t *bytes = host_memory(t, count, 1);
    if (!bytes) return FAILED;
    for (int64_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)((uint64_t)i * UINT64_C(0x9e3779b97f4a7c15) >> 56);
    return add_input(t, bytes, NDCL_U8, t->shape, (recipe){.below = 256});
}

static exit_status make_floats_and_turns(trial *t)
{
    TRY(make_floats(t));
    return add_integers(t, NDCL_SHAPE(t->shape.length[0]), 4, RANDOM);
}

static exit_status make_bytes_and_turns(trial *t)
{
    TRY(make_bytes(t));
    return add_integers(t, NDCL_SHAPE(t->shape.length[0]), 4, RANDOM);
}

static int64_t margin_of(const trial *t)
{
    return t->shape.rank == 2 ? 1 : IMAGE_MARGIN;
}

static ndcl_status pad(trial *t, ndcl_pad_mode mode)
{
    const ndcl_pad_options options = {sizeof options, .mode = (int32_t)mode};
    const int64_t margin = margin_of(t), widths[] = {margin, margin, margin, margin};
    return ndcl_pad(t->stream, ndcl_new(&t->result[0]), t->input[0],
                    NDCL_AXES(t->axis, t->axis + 1), widths, &options);
}

static ndcl_status pad_with_zeros(trial *t)
{
    return pad(t, NDCL_PAD_CONSTANT);
}

static ndcl_status reflect(trial *t)
{
    return pad(t, NDCL_PAD_REFLECT);
}

static ndcl_status turn_each(trial *t)
{
    return ndcl_orient_each(t->stream, ndcl_new(&t->result[0]), t->input[0], t->input[1],
                            (ndcl_array){0}, t->axis, t->axis + 1);
}

// Turns an index of the result into one of the source. Returns false for a zero.
typedef bool index_rule(const trial *t, int64_t *index);

static exit_status check_rule(trial *t, int64_t margin, index_rule *rule)
{
    ndcl_shape shape = t->shape;
    shape.length[t->axis] += 2 * margin;
    shape.length[t->axis + 1] += 2 * margin;
    const ndcl_type type = (ndcl_type)t->input[0].type;
    TRY(expect_result(t, 0, type, shape));
    const char *found = fetch(t, t->result[0]), *source = t->host[0], zero[sizeof(float)] = {0};
    if (!found) return FAILED;

    const int64_t width = (int64_t)ndcl_type_size(type);
    for (int sample = 0; sample < CHECKED; sample++) {
        const int64_t place = sample_below(sample, ndcl_count(t->result[0]));
        int64_t index[NDCL_MAX_RANK] = {0}, from = 0;
        for (int64_t axis = shape.rank - 1, rest = place; axis >= 0; rest /= shape.length[axis--])
            index[axis] = rest % shape.length[axis];
        const bool is_copied = rule(t, index);
        for (int axis = 0; axis < shape.rank; axis++)
            from = from * t->shape.length[axis] + index[axis];
        if (memcmp(found + place * width, is_copied ? source + from * width : zero,
                   (size_t)width) != 0)
            return WRONG(t, "element", place);
    }
    return SUCCEEDED;
}

// Returns whether the index is outside the margins.
static bool unpad(const trial *t, int64_t *index)
{
    bool is_inside = true;
    for (int axis = t->axis; axis < t->axis + 2; axis++) {
        const int64_t i = index[axis] - margin_of(t), last = t->shape.length[axis] - 1;
        index[axis] = i < 0 ? -i : i > last ? 2 * last - i : i;
        is_inside &= index[axis] == i;
    }
    return is_inside;
}

static bool unreflect(const trial *t, int64_t *index)
{
    unpad(t, index);
    return true;
}

static bool turn_back(const trial *t, int64_t *index)
{
    for (int64_t turns = ((const int64_t *)t->host[1])[index[0]]; turns > 0; turns--) {
        const int64_t row = index[t->axis];
        index[t->axis] = index[t->axis + 1];
        index[t->axis + 1] = t->shape.length[t->axis] - 1 - row;
    }
    return true;
}

static exit_status check_zeros(trial *t)
{
    return check_rule(t, margin_of(t), unpad);
}

static exit_status check_reflection(trial *t)
{
    return check_rule(t, margin_of(t), unreflect);
}

static exit_status check_turns(trial *t)
{
    return check_rule(t, 0, turn_back);
}

#define IMAGES(count) SHAPE(count, 224, 224, 3), .axis = 1

const algorithm arrange_algorithms[] = {
    {"pad.constant", make_floats, pad_with_zeros, check_zeros, SHAPE(1 << 14, 8192)},
    {"pad.reflect", make_floats, reflect, check_reflection, SHAPE(1 << 14, 8192)},
    {"pad.images", make_bytes, reflect, check_reflection, IMAGES(2048), .most_on_cpu = 1 << 26},
    {"orient.bytes", make_bytes_and_turns, turn_each, check_turns, IMAGES(2048),
     .most_on_cpu = 1 << 26},
    {"orient.floats", make_floats_and_turns, turn_each, check_turns, IMAGES(512)},
    {"orient.planes", make_floats_and_turns, turn_each, check_turns, SHAPE(512, 3, 256, 256),
     .axis = 2},
    {0},
};
