// Where the keys of a line lie, and the indices that travel with them.
//
// Takes from C:
//   INDEXED  1 if the program gives indices
// From sort/keys.cl:
//   element_t

// `spare` and `spare_indices` hold each line contiguously.
#define SORT_ARGUMENTS                                                                             \
    global element_t *sorted, global element_t *source, global char *indices,                      \
        global element_t *spare, global char *spare_indices, global count_t *tables,               \
        global char *workspace

typedef struct {
    global element_t *keys;
    global char *indices;
    index_t key_step, index_step;
    int index_width; // Zero in the source, where each index is the element's position.
} place;

INLINE place source_place(global element_t *source, const sort_parameters *p, offsets line)
{
    return (place){source + (p->offset[SOURCE] + line.of[SOURCE]), 0, p->stride[SOURCE], 0, 0};
}

INLINE place home_place(global element_t *sorted, global char *indices, const sort_parameters *p,
                        offsets line)
{
    return (place){sorted + (p->offset[TARGET] + line.of[TARGET]),
                   indices + (p->offset[INDICES] + line.of[INDICES]) * p->index_width,
                   p->stride[TARGET], p->stride[INDICES], p->index_width};
}

INLINE place spare_place(global element_t *spare, global char *indices, const sort_parameters *p,
                         long line)
{
    const int width = p->splitting.spare_index_width;
    return (place){spare + line * p->length, indices + line * p->length * width, 1, 1, width};
}

INLINE count_t read_index(global const char *indices, int width, index_t at)
{
    return width == 4 ? ((global const uint *)indices)[at] : ((global const ulong *)indices)[at];
}

INLINE void write_index(global char *indices, int width, index_t at, count_t index)
{
    if (width == 4)
        ((global uint *)indices)[at] = index;
    else
        ((global ulong *)indices)[at] = index;
}

INLINE count_t index_at(place from, index_t at)
{
    return from.index_width ? read_index(from.indices, from.index_width, at * from.index_step) : at;
}

INLINE void set_index(place to, index_t at, count_t index)
{
    if (INDEXED) write_index(to.indices, to.index_width, at * to.index_step, index);
}
