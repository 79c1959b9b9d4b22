// What pad.cl and triangle.cl each tell the kernels that write rows.
//
// Takes from C:
//   source_t  an element

// The offsets of column 0. The columns from `low` up to `high` are the row's middle.
typedef struct {
    COPIED index_t target, source, low, high;
} row_place;

INLINE source_t element_from(const ulong *bits)
{
    const union {
        ulong bits[2];
        source_t element;
    } value = {{bits[0], bits[1]}};
    return value.element;
}
