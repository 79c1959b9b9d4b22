// Copying runs that are often short. One that is not a whole number of moves ends with a move that
// overlaps the one before.
//
// Takes from C:
//   WIDTH     bytes in an element
//   source_t  an element

DEFINE_UNALIGNED(1);
DEFINE_UNALIGNED(2);
DEFINE_UNALIGNED(8);

#define MOVE(bytes, to, from, at)                                                                  \
    UNALIGNED(global, bytes, (to) + (at)) = UNALIGNED(global, bytes, (from) + (at))
#define MOVE_ENDS(size, to, from, bytes)                                                           \
    (MOVE(size, to, from, 0), MOVE(size, to, from, (bytes) - (size)))

INLINE void move_bytes(global uchar *to, global const uchar *from, long bytes)
{
    if (bytes >= 32) {
#pragma unroll 1
        for (long at = 0; at < bytes - 32; at += 32) {
            PREFETCH(from + at + AHEAD_BYTES);
            MOVE(32, to, from, at);
        }
        MOVE(32, to, from, bytes - 32);
    } else if (bytes >= 16) {
        MOVE_ENDS(16, to, from, bytes);
    } else if (bytes >= 8) {
        MOVE_ENDS(8, to, from, bytes);
    } else if (bytes >= 4) {
        MOVE_ENDS(4, to, from, bytes);
    } else if (bytes >= 2) {
        MOVE_ENDS(2, to, from, bytes);
    } else if (bytes) {
        MOVE(1, to, from, 0);
    }
}

// Below this, the ragged ends of a streamed run cost more than streaming saves.
enum { STREAMED_BYTES = 2048 };

INLINE void move_run(global source_t *to, long to_step, global const source_t *from, long from_step,
                     long count, bool streaming)
{
    if (to_step == 1 && from_step == 1 && !(streaming && count * WIDTH >= STREAMED_BYTES))
        move_bytes((global uchar *)to, (global const uchar *)from, count * WIDTH);
    else
        copy_run(to, to_step, from, from_step, count, streaming);
}
