#include "support/arrays/guarded.h"

#include "support/arrays/numbers.h"
#include "support/dice.h"
#include "support/harness.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t bytes_of(const guarded_memory *memory)
{
    return (size_t)memory->capacity * ndcl_type_size(memory->type);
}

guarded_memory make_guarded(ndcl_stream *stream, ndcl_type type, int64_t capacity)
{
    need_elements(capacity);
    guarded_memory memory = {stream, type, .capacity = capacity};
    const int64_t words = (int64_t)(bytes_of(&memory) + 7) / 8;
    uint64_t *bits = allocate_items(words, sizeof *bits);
    for (int64_t i = 0; i < words; i++)
        bits[i] = roll_bits() & (type == NDCL_BOOL ? 0x0101010101010101U : UINT64_MAX);
    memory.expected = bits;

    if (stream)
        expect_ok(ndcl_allocate(stream, &memory.whole, type, NDCL_SHAPE(capacity)));
    else
        memory.whole = ndcl_host(allocate_items(words, sizeof *bits), type, NDCL_SHAPE(capacity));
    write_expected(&memory);
    return memory;
}

void free_guarded(guarded_memory *memory)
{
    if (memory->stream)
        expect_ok(ndcl_release(&memory->whole));
    else
        free(memory->whole.payload.host);
    free(memory->expected);
}

void write_expected(const guarded_memory *memory)
{
    const ndcl_array expected =
        ndcl_host(memory->expected, memory->type, NDCL_SHAPE(memory->capacity));
    if (memory->stream)
        expect_ok(ndcl_upload(memory->stream, memory->whole, expected));
    else
        memcpy(memory->whole.payload.host, memory->expected, bytes_of(memory));
}

static void compare_elements(const guarded_memory *memory, const char *found, likeness like)
{
    const size_t width = ndcl_type_size(memory->type);
    const char *expected = memory->expected;
    for (int64_t i = 0; i < memory->capacity; i++) {
        if (memcmp(found + (size_t)i * width, expected + (size_t)i * width, width) == 0) continue;
        const number got = load_number(memory->type, found, i);
        const number right = load_number(memory->type, expected, i);
        if (like != SAME_BITS && same_number(got, right)) continue;
        if (like == CLOSE_VALUES && close_number(memory->type, got, right)) continue;
        fail_case("place %" PRId64 " of %" PRId64 " holds %.20Lg%+Lgi, not %.20Lg%+Lgi", i,
                  memory->capacity, got.real, got.imaginary, right.real, right.imaginary);
    }
}

void expect_contents(const guarded_memory *memory, likeness like)
{
    if (!memory->stream) {
        compare_elements(memory, memory->whole.payload.host, like);
        return;
    }
    void *found = allocate_items(memory->capacity, ndcl_type_size(memory->type));
    const ndcl_array host = ndcl_host(found, memory->type, NDCL_SHAPE(memory->capacity));
    expect_ok(ndcl_download(memory->stream, host, memory->whole));
    if (memcmp(found, memory->expected, bytes_of(memory)) != 0)
        compare_elements(memory, found, like);
    free(found);
}

static specimen make_specimen(ndcl_stream *stream, ndcl_type type, view_recipe recipe)
{
    const guarded_memory memory = make_guarded(stream, type, recipe_capacity(&recipe));
    return (specimen){memory, follow_recipe(&recipe, memory.whole)};
}

specimen roll_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, view_use use)
{
    return make_specimen(stream, type, roll_recipe(shape, use));
}

specimen plain_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    return make_specimen(stream, type, (view_recipe){shape, .skipped = GUARD});
}

specimen any_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, view_use use)
{
    return one_in(3) ? plain_specimen(stream, type, shape)
                     : roll_specimen(stream, type, shape, use);
}

specimen broadcast_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    ndcl_shape distinct = shape;
    for (int axis = 0; axis < shape.rank; axis++)
        distinct.length[axis] = one_in(2) ? 1 : shape.length[axis];
    specimen sample = plain_specimen(stream, type, distinct);
    take_step(&sample.view, (view_step){STEP_BROADCAST, .shape = shape});
    return sample;
}

void free_specimen(specimen *sample)
{
    free_model(&sample->view);
    free_guarded(&sample->memory);
}

void model_copy(const specimen *to, const specimen *from)
{
    const ndcl_type source_type = from->memory.type, target_type = to->memory.type;
    const size_t width = ndcl_type_size(source_type);
    char *before = allocate_items(from->memory.capacity, width), *after = to->memory.expected;
    memcpy(before, from->memory.expected, bytes_of(&from->memory));
    for (int64_t i = 0; i < to->view.count; i++) {
        const int64_t source = from->view.place[i], target = to->view.place[i];
        if (source_type == target_type)
            memcpy(after + (size_t)target * width, before + (size_t)source * width, width);
        else
            store_number(target_type, after, target, load_number(source_type, before, source));
    }
    free(before);
}
