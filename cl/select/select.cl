// What all kernels of a selection share. They look for the lowest keys, whatever the direction.
//
// Takes from C:
//   WIDTH  bytes in an element
// From sort/keys.cl:
//   element_t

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

// A line's last segment is moved back to end with it, and its mask leaves out what it shares.
typedef struct {
    index_t start;
    uint mask;
} segment;

INLINE segment place_segment(index_t start, index_t stop)
{
    const index_t moved = max(min(start, stop - SEGMENT), (index_t)0);
    const int count = (int)clamp(stop - start, (index_t)0, (index_t)SEGMENT);
    return (segment){moved, count ? ~0U >> (SEGMENT - count) << (int)(start - moved) : 0};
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

#endif
