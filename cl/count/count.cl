// The types and buffers that all the kernels that count share.
//
// Takes from C:
//   SOURCE_CLASS  the CLASS_ of the source's type
//   WEIGHTED      1 if each value has a weight
//   source_t      an element of the source, or an edge
//   value_t       the same in arithmetic

#define COUNT_BUFFERS                                                                              \
    global uchar *result, global const source_t *source, global const uchar *weights,              \
        global source_t *edges, global uint *totals, global stray_report *report

INLINE value_t value_of(source_t stored)
{
#if SOURCE_CLASS == CLASS_HALF
    return vload_half(0, (const half *)&stored);
#else
    return stored;
#endif
}
