// The parts of copy/packed_gpu.cl that do not depend on the pack: finding a box, and writing it.
//
// Takes from C:
//   target_t  an element of the target

enum {
    TARGET_VECTOR = VECTOR_BYTES / sizeof(target_t),
    TARGET_SECTOR = SECTOR_BYTES / sizeof(target_t),
};

// A row's whole sectors, and the elements before and after them that this box must write.
typedef struct __attribute__((aligned(16))) {
    index_t offset;
    int place;
    int length;
    short head, tail;
} box_row;

typedef struct {
    offsets
        corner; // THIRD makes an element as far past a vector's boundary as it is in the target.
    bool has_head, has_tail;
} box_position;

INLINE void move_to_piece(offsets *at, const cut_axis *cut, count_t piece)
{
    move_along(at, cut->stride, min((index_t)piece * (index_t)cut->size, (index_t)cut->last_start));
}

INLINE box_position locate_box(const packed_parameters *p)
{
    count_t rest = GROUP_INDEX;
    const count_t in_band = take_digit(&rest, p->band);
    const count_t target_piece = take_digit(&rest, p->cuts[TARGET].pieces);
    const count_t inner = take_digit(&rest, p->inner_boxes);
    const count_t source_piece = take_digit(&rest, p->bands) * (count_t)p->band.value + in_band;

    box_position box = {locate(p->axes, p->boxes, rest * (count_t)p->inner_boxes.value + inner)};
    move_to_piece(&box.corner, &p->cuts[TARGET], target_piece);
    move_to_piece(&box.corner, &p->cuts[SOURCE], source_piece);
    box.corner.of[THIRD] = (p->offset[TARGET] + box.corner.of[TARGET]) & (TARGET_VECTOR - 1);

    const bool is_last = target_piece + 1 == (count_t)p->cuts[TARGET].pieces.value;
    box.has_head = p->ragged == RAGGED_EVERYWHERE || target_piece == 0;
    box.has_tail = p->ragged == RAGGED_EVERYWHERE || is_last;
    return box;
}

INLINE offsets locate_load(const packed_parameters *p, offsets corner, count_t load)
{
    move_to_piece(&corner, &p->shared_axis, take_digit(&load, p->shared_axis.pieces));
    return add_offsets(corner, locate(p->axes, p->loads, load));
}

INLINE box_row locate_row(const packed_parameters *p, box_position box, count_t row)
{
    const offsets start = add_offsets(box.corner, locate(p->axes, p->rows, row));
    const int to_sector = -((int)p->offset[TARGET] + (int)start.of[TARGET]) & (TARGET_SECTOR - 1);
    const int head = min(to_sector, p->row_length);
    const int length = (p->row_length - head) & -TARGET_SECTOR;
    return (box_row){start.of[TARGET] + head, (int)start.of[THIRD] + head, length,
                     box.has_head ? head : 0, box.has_tail ? p->row_length - head - length : 0};
}

INLINE void write_whole_sectors(global target_t *target, local const target_t *box,
                                local const box_row *rows, const packed_parameters *p, uint group)
{
    const uint vectors = (uint)p->rows.count * (uint)p->row_vectors.value;
#pragma unroll 2
    for (uint nth = get_local_id(0); nth < vectors; nth += group) {
        count_t index = nth;
        const int first = take_digit(&index, p->row_vectors) * TARGET_VECTOR;
        const box_row row = rows[index];
        if (first < row.length)
            *(global uint4 *)(target + (row.offset + first)) =
                *(local uint4 *)(box + row.place + first);
    }
}

// Neighbouring work-items write a part of a sector together, so that it is fetched only once.
INLINE void write_ragged_ends(global target_t *target, local const target_t *box,
                              local const box_row *rows, const packed_parameters *p, uint group)
{
    const int in_sector = get_local_id(0) % TARGET_SECTOR;
#pragma unroll 1
    for (uint index = get_local_id(0) / TARGET_SECTOR; index < (uint)p->rows.count;
         index += group / TARGET_SECTOR) {
        const box_row row = rows[index];
        const int in_head = in_sector - row.head, in_tail = row.length + in_sector;
        if (in_sector < row.head) target[row.offset + in_head] = box[row.place + in_head];
        if (in_sector < row.tail) target[row.offset + in_tail] = box[row.place + in_tail];
    }
}
