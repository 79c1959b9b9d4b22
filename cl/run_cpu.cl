// Copying one run of elements.

INLINE void copy_strided(global target_t *restrict to, long to_step,
                         global const source_t *restrict from, long from_step, long count)
{
#pragma unroll 1
    for (long i = 0; i < count; i++)
        to[i * to_step] = convert(from[i * from_step]);
}

#ifdef WIDTH

#define PER_LINE (LINE_BYTES / WIDTH)
#define VECTORS_PER_LINE (LINE_BYTES / VECTOR_BYTES)

// Unlike vload, this is one instruction at any alignment.
typedef struct __attribute__((packed)) {
    uint4 bits;
} unaligned_vector;

#define VECTOR_AT(pointer) (((global unaligned_vector *)(pointer))->bits)

INLINE void store_line(global target_t *to, const uint4 *line, bool streaming)
{
    if (streaming) {
        STREAM((uint16)(line[0], line[1], line[2], line[3]), (global uint16 *)to);
    } else {
        UNROLLED (k, VECTORS_PER_LINE)
            VECTOR_AT(to + k * PER_VECTOR) = line[k];
    }
}

INLINE void copy_lines(global target_t *to, global const source_t *from, int direction, long lines,
                       bool streaming)
{
#pragma unroll 1
    for (; lines; lines--, to += PER_LINE, from += direction * PER_LINE) {
        uint4 line[VECTORS_PER_LINE];
        UNROLLED (k, VECTORS_PER_LINE) {
            line[k] = direction > 0 ? VECTOR_AT(from + k * PER_VECTOR)
                                    : reversed(VECTOR_AT(from + 1 - (k + 1) * PER_VECTOR));
        }
        store_line(to, line, streaming);
    }
}

INLINE void copy_run(global target_t *to, long to_step, global const source_t *from, long from_step,
                     long count, bool streaming)
{
    if (to_step == 1 && abs(from_step) == 1 && count >= PER_LINE) {
        // Only whole lines may be streamed.
        const long head = streaming ? -(size_t)to % LINE_BYTES / WIDTH : 0;
        const long lines = (count - head) / PER_LINE;
        copy_strided(to, 1, from, from_step, head);
        if (from_step > 0)
            copy_lines(to + head, from + head, 1, lines, streaming);
        else
            copy_lines(to + head, from - head, -1, lines, streaming);

        const long done = head + lines * PER_LINE;
        to += done;
        from += done * from_step;
        count -= done;
    }
    copy_strided(to, to_step, from, from_step, count);
}

#else

INLINE void copy_run(global target_t *restrict to, long to_step,
                     global const source_t *restrict from, long from_step, long count,
                     bool streaming)
{
    if (to_step != 1 || from_step != 1) {
        copy_strided(to, to_step, from, from_step, count);
        return;
    }
    for (long i = 0; i < count; i++)
        to[i] = convert(from[i]);
}

#endif
