// Built as pedantic C11 and as C++11, with nothing but public headers and the shared library.
#include <ndcl.h>
#include <ndcl_scope.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

// Bindings restate these layouts, so they must never change.
static_assert(sizeof(ndcl_shape) == 136, "ndcl_shape is frozen");
static_assert(sizeof(ndcl_axes) == 72, "ndcl_axes is frozen");
static_assert(sizeof(ndcl_span) == 24, "ndcl_span is frozen");
static_assert(sizeof(ndcl_array) == 320, "ndcl_array is frozen");
static_assert(offsetof(ndcl_array, shape) == 16, "ndcl_array is frozen");
static_assert(offsetof(ndcl_array, strides) == 144, "ndcl_array is frozen");
static_assert(offsetof(ndcl_array, offset) == 272, "ndcl_array is frozen");
static_assert(offsetof(ndcl_array, payload) == 280, "ndcl_array is frozen");

static int failures;

static void expect(bool holds, const char *claim)
{
    if (holds) return;
    fprintf(stderr, "false: %s\n", claim);
    failures++;
}

#define EXPECT(claim) expect(claim, #claim)

static int64_t count_all(int count, const ndcl_array *arguments)
{
    int64_t total = 0;
    for (int n = 0; n < count; n++)
        total += ndcl_count(arguments[n]);
    return total;
}

int main(void)
{
    static const float data[6] = {0};
    int calls = 1;
    const ndcl_shape shape = NDCL_SHAPE(++calls, sizeof data / sizeof data[0] / 2);
    EXPECT(calls == 2);
    EXPECT(shape.rank == 2 && shape.length[0] == 2 && shape.length[1] == 3);

    const ndcl_axes axes = NDCL_AXES(-1, 0);
    const ndcl_array view = ndcl_permute(ndcl_host(data, NDCL_F32, shape), axes);
    EXPECT(view.shape[0] == 3 && view.strides[0] == 1);
    EXPECT(ndcl_count(ndcl_slice(view, 0, 1, NDCL_OMIT, 1)) == 4);
    EXPECT(ndcl_flip(view, NDCL_ALL_AXES).offset == 5);
    EXPECT(ndcl_flip(view, NDCL_NO_AXES).offset == 0);
    EXPECT(ndcl_count(ndcl_host(data, NDCL_F32, NDCL_RANK_0)) == 1);
    EXPECT(count_all(NDCL_ARGS(view)) == 6);
    EXPECT(count_all(NDCL_ARGS(view, ndcl_host(data, NDCL_F32, NDCL_SHAPE(++calls, 1)))) == 9);
    EXPECT(calls == 3);
    EXPECT(ndcl_count(NDCL_SLICE(view, NDCL_WHOLE, NDCL_SPAN(++calls - 3, sizeof data))) == 3);
    EXPECT(calls == 4);
    ndcl_array first = view, second = view;
    EXPECT(ndcl_end_scope(NULL, NDCL_KEEP(&first, (++calls, &second))) == NDCL_ERROR_ARGUMENT);
    EXPECT(ndcl_end_scope(NULL, NDCL_KEEP_NONE) == NDCL_ERROR_ARGUMENT && calls == 5);
    EXPECT(strcmp(ndcl_version(), NDCL_VERSION) == 0);
    return failures;
}
