#include "families/sort/tuning.h"

#include "cl/common/parameters.h"
#include "cl/sort/parameters.h"

static int usual(int which, int width, const device_traits *traits)
{
    (void)width;
    // A GPU with narrow waves has fewer registers for each work-item.
    const int cramping = traits->wave_size < TEAM ? 2 : 1;
    switch (which) {
    case SORT_PASS_DEPTH:
    case SORT_INDEX_PASS_DEPTH:
        return 16 / cramping;
    case SORT_TILE_DEPTH:
        return 16;
    case SORT_INDEX_PACK_BYTES:
        return SECTOR_BYTES / cramping;
    case SORT_UNIT_CHUNKS:
        return 12; // The last groups to finish leave little of the device idle.
    case SORT_BUCKET_ELEMENTS:
        return 8192;
    default:
        return 4; // Each has a workspace, so there are only enough that threads finish together.
    }
}

const family_tuning sort_tuning = {
    .sizes =
        {
            [SORT_PASS_DEPTH] = {"pass_depth", SHAPE_GPU, {8, 12, 16}},
            [SORT_INDEX_PASS_DEPTH] = {"index_pass_depth", SHAPE_GPU, {8, 12, 16}},
            [SORT_TILE_DEPTH] = {"tile_depth", SHAPE_GPU, {8, 16}},
            [SORT_INDEX_PACK_BYTES] = {"index_pack_bytes", SHAPE_GPU, {16, 32}},
            [SORT_UNIT_CHUNKS] = {"unit_chunks", SHAPE_GPU, {4, 12, 24}},
            [SORT_BUCKET_ELEMENTS] = {"bucket_elements", SHAPE_CPU, {2048, 4096, 8192}},
            [SORT_THREAD_ITEMS] = {"thread_items", SHAPE_CPU, {2, 4, 8}},
        },
    .usual = usual,
};
