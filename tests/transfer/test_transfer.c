#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/moves.h"
#include "support/harness.h"

#include <string.h>

// Describes the same elements by a pointer to the first and strides that the model gives.
static void respell_as_strided(specimen *host)
{
    const modelled_view *view = &host->view;
    int64_t strides[NDCL_MAX_RANK] = {0};
    for (int64_t axis = view->shape.rank - 1, block = 1; axis >= 0 && view->count;
         block *= view->shape.length[axis--])
        if (view->shape.length[axis] > 1) strides[axis] = view->place[block] - view->place[0];

    const char *first = host->memory.whole.payload.host;
    first += (size_t)view->place[0] * ndcl_type_size(host->memory.type);
    host->view.array = ndcl_host_strided(first, host->memory.type, view->shape, strides);
    tell(" as strided");
}

static specimen column_major_specimen(ndcl_type type, ndcl_shape shape)
{
    view_recipe recipe = {.skipped = GUARD, .step_count = 1, .steps = {{.kind = STEP_TRANSPOSE}}};
    for (int64_t axis = shape.rank - 1; axis >= 0; axis--)
        recipe.stored.length[recipe.stored.rank++] = shape.length[axis];

    specimen host = {.memory = make_guarded(NULL, type, recipe_capacity(&recipe))};
    host.view = follow_recipe(&recipe, host.memory.whole);
    const char *data = host.memory.whole.payload.host;
    host.view.array = ndcl_host_column_major(data + GUARD * ndcl_type_size(type), type, shape);
    tell(" as column-major");
    return host;
}

static specimen roll_host_specimen(ndcl_type type, ndcl_shape shape, view_use use)
{
    if (one_in(4)) return column_major_specimen(type, shape);
    specimen host = roll_specimen(NULL, type, shape, use);
    if (one_in(3)) respell_as_strided(&host);
    return host;
}

static void check_transfer(ndcl_stream *stream, ndcl_type type)
{
    const bool uploads = one_in(2);
    tell(uploads ? " upload" : " download");
    const ndcl_shape shape = roll_shape();
    specimen host = roll_host_specimen(type, shape, uploads ? MAY_REPEAT : WRITABLE);
    specimen device = roll_specimen(stream, type, shape, uploads ? WRITABLE : MAY_REPEAT);

    expect_ok(uploads ? ndcl_upload(stream, device.view.array, host.view.array)
                      : ndcl_download(stream, host.view.array, device.view.array));
    model_copy(uploads ? &device : &host, uploads ? &host : &device);
    expect_contents(&host.memory, SAME_BITS);
    expect_contents(&device.memory, SAME_BITS);
    free_specimen(&host);
    free_specimen(&device);
}

TEST(any_host_view_is_exchanged_with_any_device_view)
{
    check_random_moves(300, check_transfer);
}

TEST(a_new_array_is_row_major_whatever_the_hosts_order)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    const float columns[] = {0, 3, 1, 4, 2, 5};
    ndcl_array a = {0};
    expect_ok(ndcl_upload(stream, ndcl_new(&a),
                          ndcl_host_column_major(columns, NDCL_F32, NDCL_SHAPE(2, 3))));
    expect_shape(a, NDCL_SHAPE(2, 3));
    expect_values(stream, ndcl_reshape(a, NDCL_SHAPE(6)), VALUES(0, 1, 2, 3, 4, 5));
    expect_ok(ndcl_release(&a));
}

TEST(host_memory_may_be_reused_as_soon_as_an_upload_returns)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    static uint8_t data[1 << 22];
    memset(data, 7, sizeof data);
    ndcl_array a = {0};
    expect_ok(ndcl_upload(stream, ndcl_new(&a), ndcl_host(data, NDCL_U8, NDCL_SHAPE(sizeof data))));
    memset(data, 0, sizeof data);
    expect_values(stream, a, VALUES(7));
    expect_ok(ndcl_release(&a));
}

// Large enough to be cut into chunks, and of a size that leaves a ragged last one.
TEST(a_large_array_makes_the_round_trip)
{
    begin_case(0);
    guarded_memory memory = make_guarded(variant_stream(NATIVE_KERNELS), NDCL_U16, 50000017);
    expect_contents(&memory, SAME_BITS);
    free_guarded(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_host_view_is_exchanged_with_any_device_view),
        cmocka_unit_test(a_new_array_is_row_major_whatever_the_hosts_order),
        cmocka_unit_test(host_memory_may_be_reused_as_soon_as_an_upload_returns),
        cmocka_unit_test(a_large_array_makes_the_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
