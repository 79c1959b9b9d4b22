// The parts of copy_packed_gpu.cl that do not depend on the pack: finding a box, and writing it.

enum {
    TARGET_VECTOR = VECTOR_BYTES / sizeof(target_t),
    TARGET_SECTOR = SECTOR_BYTES / sizeof(target_t),
};

// Where a slot or a row starts, in its array and in local memory.
typedef struct __attribute__((aligned(2 * sizeof(index_t)))) {
    index_t offset;
    int place;
} box_entry;

typedef struct {
    offsets corner;
    bool exists; // The last band may be short.
    bool has_head, has_tail;
} box_position;

INLINE void move_to_piece(offsets *at, const cut_axis *cut, count_t piece)
{
    move_along(at, cut->stride, min((index_t)piece * (index_t)cut->size, (index_t)cut->last_start));
}

INLINE box_position locate_box(const packed_parameters *p)
{
    count_t rest = (count_t)get_group_id(0);
    const count_t in_band = take_digit(&rest, p->band);
    const count_t target_piece = take_digit(&rest, p->cuts[TARGET].pieces);
    const count_t source_piece = take_digit(&rest, p->bands) * (count_t)p->band.value + in_band;

    box_position box = {locate(p->axes, p->boxes, rest)};
    move_to_piece(&box.corner, &p->cuts[TARGET], target_piece);
    move_to_piece(&box.corner, &p->cuts[SOURCE], source_piece);
    box.exists = source_piece < (count_t)p->cuts[SOURCE].pieces.value;
    const int ragged = box.exists ? p->ragged : RAGGED_NOWHERE;
    const bool everywhere = ragged == RAGGED_EVERYWHERE, at_ends = ragged == RAGGED_AT_ENDS;
    box.has_head = everywhere || (at_ends && target_piece == 0);
    box.has_tail =
        everywhere || (at_ends && target_piece + 1 == (count_t)p->cuts[TARGET].pieces.value);
    return box;
}

// An element lies as far past a vector's boundary in local memory as it does in the target.
INLINE box_entry enter(const packed_parameters *p, offsets corner, offsets within, int column)
{
    const int skew = ((int)p->offset[TARGET] + (int)corner.of[TARGET]) & (TARGET_VECTOR - 1);
    return (box_entry){corner.of[column] + within.of[column], skew + (int)within.of[THIRD]};
}

INLINE int sector_skew(global const target_t *element)
{
    return (uint)(size_t)element % SECTOR_BYTES / sizeof(target_t);
}

INLINE void write_whole_sectors(global target_t *target, local const target_t *box,
                                local const box_entry *rows, const packed_parameters *p)
{
    const uint vectors = (uint)p->rows.count * (uint)p->row_vectors.value;
#pragma unroll 2
    for (uint item = get_local_id(0); item < vectors; item += GROUP) {
        count_t row = item;
        const int vector = take_digit(&row, p->row_vectors);
        const box_entry start = rows[row];
        const int head = -sector_skew(target + start.offset) & (TARGET_SECTOR - 1);
        const int first = head + vector * TARGET_VECTOR;
        if (head + (vector | 1) * TARGET_VECTOR + TARGET_VECTOR <= p->row_length) {
            *(global uint4 *)(target + start.offset + first) =
                *(local const uint4 *)(box + start.place + first);
        }
    }
}

// Neighbouring work-items write a part of a sector together, so that it is fetched only once.
INLINE void write_ragged_ends(global target_t *target, local const target_t *box,
                              local const box_entry *rows, const packed_parameters *p, bool tails)
{
    const int lane = get_local_id(0) % TARGET_SECTOR;
    for (uint row = get_local_id(0) / TARGET_SECTOR; row < (uint)p->rows.count;
         row += GROUP / TARGET_SECTOR) {
        const box_entry start = rows[row];
        const int head = -sector_skew(target + start.offset) & (TARGET_SECTOR - 1);
        const int tail = head + (max(p->row_length - head, 0) & -TARGET_SECTOR);
        const int at = tails ? tail + lane : lane;
        if (at < (tails ? p->row_length : min(head, p->row_length)))
            target[start.offset + at] = box[start.place + at];
    }
}
