// Copying one run of elements.
//
// Takes from C:
//   WIDTH       bytes in an element, defined only if the program does not convert
//   source_t    an element of the source
//   target_t    an element of the target
//   convert     makes a target_t of a source_t
// From common/move.cl:
//   PER_VECTOR  elements in a vector

typedef uint8 bits32;
typedef uint16 bits64;

// Unlike vload, these are plain accesses at any alignment.
#define DEFINE_UNALIGNED(bytes)                                                                    \
    typedef struct __attribute__((packed)) {                                                       \
        BITS(bytes) bits;                                                                          \
    } unaligned##bytes

DEFINE_UNALIGNED(4);
DEFINE_UNALIGNED(16);
DEFINE_UNALIGNED(32);
DEFINE_UNALIGNED(64);

#define UNALIGNED(space, bytes, pointer) (((space unaligned##bytes *)(pointer))->bits)

INLINE void store_line(global void *line, bits64 bits, bool streaming)
{
    if (streaming)
        STREAM(bits, (global bits64 *)line);
    else
        UNALIGNED(global, 64, line) = bits;
}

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

#define VECTOR_AT(pointer) UNALIGNED(global, 16, pointer)
#define STAGED_VECTOR_AT(pointer) UNALIGNED(local, 16, pointer)

// The vector from element `i` on, of a run that goes forwards or backwards.
INLINE uint4 vector_of_run(global const source_t *run, long i, int direction)
{
    return direction > 0 ? VECTOR_AT(run + i) : reversed(VECTOR_AT(run - i + 1 - PER_VECTOR));
}

INLINE void copy_lines(global target_t *to, global const source_t *from, int direction, long lines,
                       bool streaming)
{
#pragma unroll 1
    for (; lines; lines--, to += PER_LINE, from += direction * PER_LINE) {
        PREFETCH(from + direction * (AHEAD_BYTES / WIDTH));
        uint4 line[VECTORS_PER_LINE];
        UNROLLED (k, VECTORS_PER_LINE)
            line[k] = vector_of_run(from, k * PER_VECTOR, direction);
        store_line(to, (bits64)(line[0], line[1], line[2], line[3]), streaming);
    }
}

INLINE void copy_run(global target_t *to, long to_step, global const source_t *from, long from_step,
                     long count, bool streaming)
{
    if (to_step == 1 && abs(from_step) == 1 && count >= PER_LINE) {
        // Only whole cache lines may be streamed.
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
