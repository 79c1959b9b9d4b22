#include "bench/trials/trial.h"

#include "bench/random.h"

#include <stdlib.h>
#include <string.h>

struct host_block {
    host_block *next;
    max_align_t data[];
};

static void release_all(ndcl_array *arrays, int count)
{
    for (int i = 0; i < count; i++)
        if (arrays[i].flags & NDCL_FLAG_OWNER) ndcl_release(&arrays[i]);
}

void release_results(trial *t)
{
    release_all(t->result, MOST_ARRAYS);
    release_all(t->temporary, MOST_TEMPORARIES);
}

void end_trial(trial *t)
{
    release_results(t);
    release_all(t->input, t->inputs);
    while (t->blocks) {
        host_block *block = t->blocks;
        t->blocks = block->next;
        free(block);
    }
}

static int64_t bytes_of(const ndcl_array *array)
{
    if (array->kind != NDCL_KIND_DEVICE) return 0;
    return ndcl_count(*array) * (int64_t)ndcl_type_size((ndcl_type)array->type);
}

int64_t bytes_moved(const trial *t)
{
    int64_t bytes = 0;
    for (int i = 0; i < MOST_ARRAYS; i++)
        bytes += bytes_of(&t->input[i]) + bytes_of(&t->result[i]);
    return bytes;
}

void *host_memory(trial *t, int64_t count, size_t width)
{
    host_block *block = calloc(1, sizeof *block + (size_t)count * width);
    if (!block) {
        print_error("%s: out of host memory for %" PRId64 " elements", t->name, count);
        return NULL;
    }
    block->next = t->blocks;
    t->blocks = block;
    return block->data;
}

void *fetch(trial *t, ndcl_array view)
{
    if (checked(ndcl_check(view))) return NULL;
    const ndcl_type type = (ndcl_type)view.type;
    void *elements = host_memory(t, ndcl_count(view), ndcl_type_size(type));
    if (!elements) return NULL;
    const ndcl_array host = ndcl_host(elements, type, ndcl_shape_of(view));
    return checked(ndcl_download(t->stream, host, view)) ? NULL : elements;
}

exit_status expect_result(const trial *t, int which, ndcl_type type, ndcl_shape shape)
{
    const ndcl_array *result = &t->result[which];
    if (result->type == (int32_t)type && result->rank == shape.rank &&
        memcmp(result->shape, shape.length, (size_t)shape.rank * sizeof(int64_t)) == 0)
        return SUCCEEDED;
    return FAIL(FAILED, "%s: result %d has the wrong type or shape", t->name, which);
}

int64_t sample_below(int number, int64_t bound)
{
    uint64_t seed = (uint64_t)number;
    return number < 2 ? number * (bound - 1) : random_below(&seed, bound);
}

static inline uint64_t sum_hashes(const char *bytes, int64_t count, size_t width)
{
    uint64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t element = 0;
        memcpy(&element, bytes + (size_t)i * width, width);
        sum += random_bits(&element);
    }
    return sum;
}

uint64_t fingerprint(const void *elements, int64_t count, size_t width)
{
    // A constant width turns the memcpy into one load.
    if (width == 4) return sum_hashes(elements, count, 4);
    return width == 8 ? sum_hashes(elements, count, 8) : sum_hashes(elements, count, width);
}
