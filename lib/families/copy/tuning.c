#include "families/copy/tuning.h"

#include "program/kernels.h"

// A tile takes at most 24 KiB of the 32 KiB of local memory that OpenCL promises.
static const struct {
    int pack, sides[COPY_ODD_TILE_WRITES + 1 - COPY_TILE_READS];
} tiles[] = {
    [1] = {8, {128, 128, 64, 64}}, [2] = {4, {64, 128, 64, 64}}, [4] = {4, {64, 64, 64, 64}},
    [8] = {2, {32, 64, 32, 64}},   [16] = {0, {0, 0, 32, 32}},
};

int tile_pack(int width)
{
    return tiles[width].pack;
}

static int usual(int which, int width, const device_traits *traits)
{
    switch (which) {
    case COPY_ROW_GROUP:
        return small_group(traits);
    case COPY_BOX_BYTES:
        return 64;
    // A CPU's stages, and the boxes being fetched, stay in the second-level cache.
    case COPY_STAGE_KIB:
        return 80;
    case COPY_STRIP_KIB:
        return 256;
    default:
        return tiles[width].sides[which - COPY_TILE_READS];
    }
}

// See cl/copy/tiled_gpu.cl. Each work-item holds whole squares of packs in its registers.
static bool tile_fits(int first_side, int pack, int width, const device_traits *traits)
{
    enum { MOST_ITEM_BYTES = 256, MOST_PADDING = 16, OFFSET_BYTES = 16 };
    const int reads = tuned(&copy_tuning, first_side, width, traits);
    const int writes = tuned(&copy_tuning, first_side + 1, width, traits);
    const int group = traits->group_size, bytes = reads * writes * width;
    return reads / pack <= group && writes / pack <= group &&
           reads / pack * (writes / pack) >= group && bytes <= MOST_ITEM_BYTES * group &&
           bytes + reads * MOST_PADDING + (reads + writes) * OFFSET_BYTES <= traits->local_bytes;
}

static bool fits(int width, const device_traits *traits)
{
    const int pack = tile_pack(width);
    if (traits->shape == SHAPE_CPU) return true;
    return tuned(&copy_tuning, COPY_ROW_GROUP, width, traits) <= traits->group_size &&
           (!pack || tile_fits(COPY_TILE_READS, pack, width, traits)) &&
           tile_fits(COPY_ODD_TILE_READS, 1, width, traits);
}

const family_tuning copy_tuning = {
    .sizes =
        {
            [COPY_ROW_GROUP] = {"row_group", SHAPE_GPU, {64, 128, 256}},
            [COPY_TILE_READS] = {"tile_reads", SHAPE_GPU, {32, 64, 128}},
            [COPY_TILE_WRITES] = {"tile_writes", SHAPE_GPU, {32, 64, 128}},
            [COPY_ODD_TILE_READS] = {"odd_tile_reads", SHAPE_GPU, {32, 64}},
            [COPY_ODD_TILE_WRITES] = {"odd_tile_writes", SHAPE_GPU, {32, 64}},
            [COPY_BOX_BYTES] = {"box_bytes", SHAPE_GPU, {32, 64}},
            [COPY_STAGE_KIB] = {"stage_kib", SHAPE_CPU, {20, 40, 80, 160}},
            [COPY_STRIP_KIB] = {"strip_kib", SHAPE_CPU, {64, 128, 256, 512}},
        },
    .usual = usual,
    .fits = fits,
};
