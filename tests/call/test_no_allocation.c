// A warm call into a given destination allocates nothing. The linker wraps our own calls of the
// allocator, and leaves the driver's alone.
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <stdlib.h>

static _Thread_local int allocations;

__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(realloc) __real_realloc, __wrap_realloc;

void *__wrap_malloc(size_t size)
{
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    allocations++;
    return __real_realloc(memory, size);
}

enum { SIDE = 512 };

static void work(ndcl_stream *stream, ndcl_array square, ndcl_array other)
{
    const ndcl_array row = ndcl_select(other, 0, 0), element = ndcl_select(row, 0, 0);
    const ndcl_array quads = ndcl_reshape(square, NDCL_SHAPE(-1, 4));
    expect_ok(ndcl_copy(stream, other, square));
    expect_ok(ndcl_copy(stream, other, ndcl_rot90(square, 1, 0, 1)));
    expect_ok(ndcl_copy(stream, ndcl_reshape(other, NDCL_SHAPE(4, -1)), ndcl_transpose(quads)));
    expect_ok(ndcl_copy(stream, square, ndcl_transpose(square)));
    expect_ok(ndcl_reverse(stream, square, NDCL_AXES(1)));
    expect_ok(ndcl_reduce(stream, row, NDCL_SUM, square, NDCL_AXES(0), NULL));

    // These two take scratch space, from the pool.
    expect_ok(ndcl_reduce(stream, element, NDCL_SUM, square, NDCL_ALL_AXES, NULL));
    expect_ok(ndcl_copy(stream, ndcl_slice(row, 0, 1, SIDE, 1), ndcl_slice(row, 0, 0, -1, 1)));
}

TEST(warm_copies_reverses_and_reductions_allocate_nothing)
{
    for (EACH_VARIANT(variant)) {
        if (!is_tested(variant, ON_BOTH)) continue;
        ndcl_stream *stream = variant_stream(variant);
        const ndcl_array square = array_filled(stream, NDCL_F32, NDCL_SHAPE(SIDE, SIDE), 1);
        const ndcl_array other = array_filled(stream, NDCL_F32, NDCL_SHAPE(SIDE, SIDE), 0);

        allocations = 0;
        work(stream, square, other);
        assert_true(allocations > 0); // Or the allocator is not wrapped.

        const uint64_t buffers = memory_of(variant_device(variant)).allocations;
        allocations = 0;
        work(stream, square, other);
        assert_int_equal(allocations, 0);
        assert_int_equal(memory_of(variant_device(variant)).allocations, buffers);
        expect_values(stream, ndcl_slice(ndcl_select(other, 0, 0), 0, 1, 3, 1),
                      VALUES(SIDE * SIDE, SIDE));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warm_copies_reverses_and_reductions_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
