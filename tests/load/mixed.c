#include "load/mixed.h"

#include "support/arrays/literals.h"
#include "support/harness.h"

#include <ndcl_blas.h>
#include <ndcl_scope.h>
#include <stdio.h>

enum { MOST_ROWS = 37, MOST_COLUMNS = 23 };

typedef struct {
    ndcl_stream *stream;
    int rows, columns, first;
    ndcl_array matrix; // Counts from `first`.
    int calls;
} mixed_round;

#define RUN(call) (expect_ok(call), at->calls++)

// Releases the array too.
static void expect_element(mixed_round *at, ndcl_array *array, const int64_t *index, int expected)
{
    double found;
    RUN(ndcl_item(at->stream, &found, NDCL_F64, *array, index));
    if (found != expected) fail_case("found %g, not %d", found, expected);
    expect_ok(ndcl_release(array));
}

static void move(mixed_round *at)
{
    ndcl_array turned = {0}, rolled = {0}, joined = {0};
    RUN(ndcl_copy(at->stream, ndcl_new(&turned), ndcl_transpose(at->matrix)));
    RUN(ndcl_reverse(at->stream, turned, NDCL_AXES(1)));
    RUN(ndcl_roll(at->stream, ndcl_new(&rolled), turned, NDCL_AXES(0), (int64_t[]){1}));
    RUN(ndcl_concatenate(at->stream, ndcl_new(&joined), 2, (ndcl_array[]){turned, rolled}, 1));
    expect_ok(ndcl_release(&turned) || ndcl_release(&rolled));
    expect_element(at, &joined, (int64_t[]){0, at->rows}, at->first + at->rows * at->columns - 1);
}

static void compute(mixed_round *at)
{
    ndcl_array sums = {0};
    RUN(ndcl_reduce(at->stream, ndcl_new(&sums), NDCL_SUM, at->matrix, NDCL_AXES(1), NULL));
    const ndcl_array excess = ndcl_integer((int64_t)-at->first * at->columns);
    RUN(ndcl_apply(at->stream, sums, NDCL_ADD, NDCL_ARGS(sums, excess), NULL));
    RUN(ndcl_scan(at->stream, sums, NDCL_SUM, sums, 0, NULL));
    const int count = at->rows * at->columns;
    expect_element(at, &sums, (int64_t[]){-1}, count * (count - 1) / 2);
}

static void multiply(mixed_round *at)
{
    const ndcl_matmul_options options = {sizeof options, .kernels = NDCL_MATMUL_CLBLAST};
    ndcl_array twos = array_filled(at->stream, NDCL_F32, NDCL_SHAPE(at->columns, 2), 2), sums = {0};
    RUN(ndcl_matmul(at->stream, ndcl_new(&sums), at->matrix, twos, &options));
    expect_ok(ndcl_release(&twos));
    expect_element(at, &sums, (int64_t[]){0, 1}, at->columns * (2 * at->first + at->columns - 1));
}

// Another stream then overwrites an input of a call that is still held back.
static void fuse(mixed_round *at, ndcl_device *device)
{
    ndcl_stream *scope;
    expect_ok(ndcl_begin_scope(at->stream, &scope, NULL));
    const ndcl_array copy = ndcl_copied(scope, at->matrix, NDCL_NO_TYPE);
    expect_ok(ndcl_reverse(scope, copy, NDCL_AXES(0)));
    ndcl_array doubled = ndcl_add(scope, copy, copy);
    ndcl_add(scope, doubled, copy);
    if (at->first % 8 == 0) {
        ndcl_stream *second;
        expect_ok(ndcl_wait(scope));
        expect_ok(ndcl_create_stream(device, &second));
        expect_ok(ndcl_reverse(second, copy, NDCL_AXES(0)));
        ndcl_destroy_stream(second);
    }
    doubled = ndcl_add(scope, doubled, at->matrix);
    RUN(ndcl_end_scope(scope, NDCL_KEEP(&doubled)));
    expect_element(at, &doubled, (int64_t[]){0, 0},
                   3 * at->first + 2 * (at->rows - 1) * at->columns);
}

// Each thread must find its own message.
static void be_refused(mixed_round *at)
{
    char words[32];
    ndcl_array result = {0};
    const int axis = 2 + at->first;
    snprintf(words, sizeof words, "axis %d is", axis);
    expect_error(ndcl_copy(at->stream, ndcl_new(&result), ndcl_flip(at->matrix, NDCL_AXES(axis))),
                 NDCL_ERROR_AXIS, words);
    assert_true(*ndcl_stream_error(at->stream));
}

static void visit_another_stream(mixed_round *at, ndcl_device *device)
{
    ndcl_stream *second;
    ndcl_event *ready;
    ndcl_array owner = {0};
    void *pinned;
    expect_ok(ndcl_create_stream(device, &second));
    expect_ok(ndcl_allocate_pinned(device, &pinned, sizeof(float)));
    expect_ok(ndcl_retain(&owner, ndcl_select(ndcl_select(at->matrix, 0, 0), 0, 0)));

    const ndcl_event_options options = {sizeof options, .timed = at->rows % 2};
    RUN(ndcl_record_event(at->stream, &ready, &options));
    RUN(ndcl_continue_after(second, ready));
    RUN(ndcl_download_async(second, ndcl_host(pinned, NDCL_F32, NDCL_RANK_0), owner));
    ndcl_destroy_event(ready);
    expect_ok(ndcl_release(&owner) || ndcl_wait(second));
    assert_true(*(float *)pinned == (float)at->first);

    expect_ok(ndcl_free_pinned(device, pinned) || ndcl_trim_memory(device, 4096));
    ndcl_destroy_stream(second);
}

int run_mixed_round(ndcl_device *device, ndcl_stream *stream, int seed)
{
    mixed_round at = {stream, 1 + seed % MOST_ROWS, 1 + seed % MOST_COLUMNS, seed % 1000,
                      .calls = 1};
    at.matrix = array_counting(stream, NDCL_F32, NDCL_SHAPE(at.rows, at.columns), at.first);
    move(&at);
    compute(&at);
    be_refused(&at);
    if (seed % 4 == 0) fuse(&at, device);
    if (seed % 16 == 0) visit_another_stream(&at, device);
    if (seed % 16 == 8) multiply(&at);
    expect_ok(ndcl_release(&at.matrix));
    return at.calls;
}
