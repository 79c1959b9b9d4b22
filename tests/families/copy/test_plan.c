// Which strategy and kernel each layout gets, written as "strategy: kernel".
#include "families/copy/plan.h"
#include "families/reverse/plan.h"
#include "families/table.h"
#include "families/turn/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    ndcl_array source;
    const char *on_gpu, *on_cpu;
    ndcl_array target; // Unset for a row-major array.
} table_row;

typedef void planner(launch_plan *plan, const ndcl_array *target, const ndcl_array *source,
                     const device_traits *traits);

static bool is_given(planner *plan_row, const table_row *row, const paper_device *device,
                     const char *expected)
{
    const ndcl_array target = row->target.kind ? row->target : paper_like(row->source);
    expect_ok(ndcl_check(target));
    expect_ok(ndcl_check(row->source));
    launch_plan plan;
    plan_row(&plan, &target, &row->source, &device->traits);

    const kernel_spec kernel = list_kernels(plan.program, &device->traits).kernel[plan.kernel];
    char found[64] = "nothing";
    if (plan.groups) snprintf(found, sizeof found, "%s: %s", plan.strategy, kernel.name);
    assert_true(!plan.groups || kernel.group_size <= (size_t)device->traits.group_size);
    if (strcmp(found, expected) == 0) return true;
    tell("%s, %s: \"%s\", not \"%s\"\n", row->name, device->name, found, expected);
    return false;
}

// A GPU's waves and groups change the sizes of its kernels, but not which of them suits a layout.
static void check_table(planner *plan_row, const table_row *table, int count)
{
    bool holds = true;
    for (const table_row *row = table; row < table + count; row++) {
        bool gpus_agree = true;
        for (int gpu = 0; gpu < PAPER_GPUS && gpus_agree; gpu++)
            gpus_agree = is_given(plan_row, row, &paper_gpus[gpu], row->on_gpu);
        holds &= is_given(plan_row, row, &paper_cpu, row->on_cpu) && gpus_agree;
    }
    if (!holds) fail_case("the layouts above get other strategies");
}

static ndcl_array permuted(ndcl_type type, ndcl_shape shape, ndcl_axes order)
{
    return ndcl_permute(paper_array(type, shape), order);
}

#define ROW(label, ...)                                                                            \
    {                                                                                              \
        .name = (label), .source = __VA_ARGS__                                                     \
    }

TEST(copies_that_keep_their_inner_axis)
{
    const ndcl_array square = paper_array(NDCL_F32, NDCL_SHAPE(4096, 4096));
    const ndcl_array bytes = paper_array(NDCL_U8, NDCL_SHAPE(1000003));
    const ndcl_array half = paper_array(NDCL_F32, NDCL_SHAPE(4096, 2048));
    const ndcl_axes outer = NDCL_AXES(1, 0, 2);
    const table_row table[] = {
        ROW("plain", square, "contiguous: copy_rows", "contiguous: copy_rows"),
        ROW("backwards", ndcl_flip(square, NDCL_ALL_AXES), "contiguous: copy_rows",
            "contiguous: copy_rows"),
        ROW("unaligned bytes", ndcl_slice(bytes, 0, 1, -1, 1), "contiguous: copy_rows",
            "contiguous: copy_rows"),
        ROW("rows exchanged", ndcl_flip(square, NDCL_AXES(0)), "rows: copy_rows",
            "rows: copy_rows"),
        ROW("rows backwards", ndcl_flip(square, NDCL_AXES(1)), "rows: copy_rows",
            "rows: copy_rows"),
        ROW("one row repeated", ndcl_broadcast(ndcl_select(square, 0, 0), NDCL_SHAPE(64, 4096)),
            "rows: copy_rows", "rows: copy_rows"),
        ROW("rows of 64 bytes", permuted(NDCL_F32, NDCL_SHAPE(512, 512, 16), outer),
            "rows: copy_rows", "staged: copy_staged"),
        ROW("rows of 3 elements", permuted(NDCL_F32, NDCL_SHAPE(512, 512, 3), outer),
            "packed: copy_packed_elements", "staged: copy_staged"),
        ROW("gaps in the target", half, "general: copy_general", "contiguous: copy_rows",
            ndcl_slice(square, 1, 0, NDCL_OMIT, 2)),
        ROW("a cast", square, "general: copy_general", "contiguous: copy_rows",
            paper_array(NDCL_F16, NDCL_SHAPE(4096, 4096))),
        ROW("empty", ndcl_slice(square, 0, 0, 0, 1), "nothing", "nothing"),
    };
    check_table(plan_copy, table, LENGTH_OF(table));
}

TEST(copies_that_change_their_inner_axis)
{
    const ndcl_axes swap = NDCL_AXES(1, 0), to_planes = NDCL_AXES(0, 3, 1, 2);
    const ndcl_shape square = NDCL_SHAPE(4096, 4096);
    const char *staged = "staged: copy_staged", *strips = "strips: copy_strips";
    const table_row table[] = {
        ROW("transpose", permuted(NDCL_F32, square, swap), "tiled: copy_tiled_packs", strips),
        ROW("transpose of bytes", permuted(NDCL_U8, square, swap), "tiled: copy_tiled_packs",
            strips),
        ROW("transpose of c128", permuted(NDCL_C128, square, swap), "tiled: copy_tiled_elements",
            strips),
        ROW("odd source rows", permuted(NDCL_F32, NDCL_SHAPE(4096, 4097), swap),
            "tiled: copy_tiled_elements", strips),
        ROW("odd target rows", permuted(NDCL_F32, NDCL_SHAPE(4097, 4096), swap),
            "packed: copy_packed_elements", strips),
        ROW("short odd target rows", permuted(NDCL_F32, NDCL_SHAPE(71, 4096), swap),
            "packed: copy_packed_elements", staged),
        ROW("transpose with a cast", permuted(NDCL_F32, square, swap), "tiled: copy_tiled_elements",
            staged, paper_array(NDCL_F16, square)),
        ROW("turned images", ndcl_rot90(paper_array(NDCL_F32, NDCL_SHAPE(8, 512, 512)), 1, 1, 2),
            "tiled: copy_tiled_packs", strips),
        ROW("turned 4x4 images",
            ndcl_rot90(paper_array(NDCL_F32, NDCL_SHAPE(1 << 20, 4, 4)), 1, 1, 2),
            "shuffle: copy_rows", staged),
        ROW("pixels to planes", permuted(NDCL_U8, NDCL_SHAPE(8, 224, 224, 3), to_planes),
            "channels: copy_channels", staged),
        ROW("planes to pixels",
            permuted(NDCL_U8, NDCL_SHAPE(8, 3, 224, 224), NDCL_AXES(0, 2, 3, 1)),
            "channels: copy_channels", staged),
        ROW("odd planes to pixels",
            permuted(NDCL_U8, NDCL_SHAPE(8, 3, 225, 225), NDCL_AXES(0, 2, 3, 1)),
            "packed: copy_packed_packs", staged),
        ROW("odd sides of bytes", permuted(NDCL_U8, NDCL_SHAPE(4097, 4099), swap),
            "ragged tiles: copy_ragged_tiles", strips),
        ROW("rank 6, sides of 15",
            permuted(NDCL_F32, NDCL_SHAPE(15, 15, 15, 15, 15, 15), NDCL_AXES(5, 3, 1, 0, 4, 2)),
            "packed: copy_packed_elements", staged),
    };
    check_table(plan_copy, table, LENGTH_OF(table));
}

#define MIRROR(label, array, axes, ...) ROW(label, ndcl_flip(array, axes), __VA_ARGS__, array)

TEST(reverses)
{
    const ndcl_array even = paper_array(NDCL_F32, NDCL_SHAPE(1, 1000, 1024));
    const ndcl_array odd = paper_array(NDCL_F32, NDCL_SHAPE(1000, 1023));
    const ndcl_array gapped = ndcl_slice(even, 2, 0, NDCL_OMIT, 2);
    const char *vectors = "vectors: reverse_packs", *elements = "elements: reverse_elements";
    const char *rows = "rows: reverse_rows";
    const table_row table[] = {
        MIRROR("inner axis", even, NDCL_AXES(2), vectors, rows),
        MIRROR("outer axis", even, NDCL_AXES(1), vectors, rows),
        MIRROR("through a transpose", ndcl_transpose(even), NDCL_AXES(0), vectors, rows),
        MIRROR("odd rows", odd, NDCL_AXES(1), "ragged rows: reverse_ragged_rows", rows),
        MIRROR("odd rows of bytes", paper_array(NDCL_U8, NDCL_SHAPE(1000, 1023)), NDCL_AXES(1),
               "ragged rows: reverse_ragged_rows", rows),
        MIRROR("odd rows as one", odd, NDCL_ALL_AXES, vectors, rows),
        MIRROR("gaps", gapped, NDCL_AXES(2), elements, rows),
        MIRROR("an axis of length 1", even, NDCL_AXES(0), "nothing", "nothing"),
    };
    check_table(plan_reverse, table, LENGTH_OF(table));
}

static void plan_turn_or_nothing(launch_plan *plan, const ndcl_array *array,
                                 const ndcl_array *image, const device_traits *traits)
{
    if (!plan_turn(plan, array, image, traits))
        *plan = (launch_plan){.program = turn_signature(array->type)};
}

#define TURN(label, array, ...) ROW(label, ndcl_rot90(array, 1, 1, 2), __VA_ARGS__, array)

TEST(turns_in_place)
{
    const ndcl_array batch = paper_array(NDCL_F32, NDCL_SHAPE(4, 512, 512));
    const ndcl_array first = ndcl_select(batch, 0, 0),
                     cube = paper_array(NDCL_F32, NDCL_SHAPE(8, 8, 8));
    const char *blocks = "blocks: turn_blocks", *elements = "elements: turn_elements";
    const char *by_rows = "rows: turn_tiles", *by_elements = "elements: turn_tiles";
    const table_row table[] = {
        ROW("transpose", ndcl_transpose(first), blocks, by_rows, first),
        TURN("quarter turn", batch, blocks, by_rows),
        TURN("odd side", paper_array(NDCL_F32, NDCL_SHAPE(4, 511, 511)), "sweep: turn_sweep",
             by_rows),
        TURN("4x4 images", paper_array(NDCL_F32, NDCL_SHAPE(1 << 20, 4, 4)), "packs: turn_packs",
             by_elements),
        TURN("pixels", paper_array(NDCL_U8, NDCL_SHAPE(4, 512, 512, 3)), "packs: turn_packs",
             by_rows),
        TURN("odd pixels", paper_array(NDCL_U8, NDCL_SHAPE(4, 511, 511, 3)), elements, by_rows),

        ROW("another matrix", ndcl_transpose(ndcl_select(batch, 0, 1)), "nothing", "nothing",
            first),
        ROW("the batch flipped too", ndcl_flip(ndcl_rot90(batch, 1, 1, 2), NDCL_AXES(0)), "nothing",
            "nothing", batch),
        ROW("three axes", ndcl_rot90(ndcl_transpose(cube), 1, 0, 1), "nothing", "nothing", cube),
    };
    check_table(plan_turn_or_nothing, table, LENGTH_OF(table));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_that_keep_their_inner_axis),
        cmocka_unit_test(copies_that_change_their_inner_axis),
        cmocka_unit_test(reverses),
        cmocka_unit_test(turns_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
