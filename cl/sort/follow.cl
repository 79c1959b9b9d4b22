// Values of any width follow their keys: each is fetched by the index that the sort gave.
//
// From sort/places.cl:
//   read_index

#define FOLLOW_ARGUMENTS                                                                           \
    global char *sorted, global const char *values, global const char *indices,                    \
        global char *unused_spare, global char *unused_spare_indices, global char *unused_tables,  \
        global char *unused_workspace

// Runs `MOVE(type)` for the type that has the values' width.
#define BY_VALUE_WIDTH(p, MOVE)                                                                    \
    switch ((p).value_width) {                                                                     \
    case 1:                                                                                        \
        MOVE(bits1);                                                                               \
        break;                                                                                     \
    case 2:                                                                                        \
        MOVE(bits2);                                                                               \
        break;                                                                                     \
    case 4:                                                                                        \
        MOVE(bits4);                                                                               \
        break;                                                                                     \
    case 8:                                                                                        \
        MOVE(bits8);                                                                               \
        break;                                                                                     \
    case 16:                                                                                       \
        MOVE(bits16);                                                                              \
        break;                                                                                     \
    }

INLINE long find_value(global const char *indices, const follow_parameters *p, offsets at)
{
    const index_t index =
        read_index(indices + p->offset[INDICES] * p->index_width, p->index_width, at.of[INDICES]);
    return p->offset[SOURCE] + (at.of[SOURCE] + index * (index_t)p->source_stride);
}
