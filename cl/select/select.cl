// What all kernels of a selection share. They look for the lowest keys, whatever the direction.
//
// Takes from C:
//   WIDTH  bytes in an element
// From sort/keys.cl:
//   element_t, to_key, from_key, LAST_KEY

#define BUFFERS                                                                                    \
    global element_t *restrict result, global const element_t *restrict source,                    \
        global long *restrict indices, global line_record *records, global chunk_record *chunks,   \
        global element_t *candidates

#define ITEM ((int)get_local_id(0))

// Where one line and its results begin.
typedef struct {
    global const element_t *source;
    global element_t *result;
    global long *indices;
    long result_offset; // A quantile may be wider or narrower than an element.
} line_view;

#define LINE_AT(index) view_line(&p, index, result, source, indices)

INLINE line_view view_line(const select_parameters *p, count_t index, global element_t *result,
                           global const element_t *source, global long *indices)
{
    const offsets at = locate(p->axes, p->lines, inside(p->lines, index, 1));
    return (line_view){source + p->offset[SOURCE] + at.of[SOURCE], result,
                       indices + p->offset[THIRD] + at.of[THIRD],
                       p->offset[TARGET] + at.of[TARGET]};
}

INLINE element_t element_at(const select_parameters *p, line_view line, index_t index)
{
    return line.source[index * (index_t)p->step[SOURCE]];
}

INLINE global element_t *value_at(const select_parameters *p, line_view line, long place)
{
    return line.result + line.result_offset + place * p->step[TARGET];
}

INLINE global long *index_at(const select_parameters *p, line_view line, long place)
{
    return line.indices + place * p->step[THIRD];
}

#if WIDTH <= 8

// A key in a register.
#if WIDTH == 8
typedef ulong word_t;
#else
typedef uint word_t;
#endif
#define WORD_BITS (8 * (int)sizeof(word_t))
#define LAST_WORD (~(word_t)0)

// Complex numbers are sorted instead, which spares every loop a test.
INLINE word_t real_key(const select_parameters *p, element_t element)
{
    key_order order = p->order;
    order.is_complex = 0;
    return to_key(element, order);
}

#endif
