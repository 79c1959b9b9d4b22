// The ways to bring one layer of a box from the source to the stage.
//
// Takes from C:
//   WIDTH             bytes in an element, defined only if the program does not convert
//   source_t          an element of the source
//   target_t          an element of the target
//   convert           makes a target_t of a source_t
// From common/move.cl:
//   PER_VECTOR        elements in a vector
// From common/run_cpu.cl:
//   VECTORS_PER_LINE  vectors in a cache line
//   PER_LINE          elements in a cache line
//   VECTOR_AT         the vector at any address in an array
//   STAGED_VECTOR_AT  the vector at any address on a stage
//   UNALIGNED         a type of so many bytes that may lie at any address
// From common/square_cpu.cl:
//   MAX_DECK          the most vectors that are transposed together
//   VECTOR_BITS       the base-2 logarithm of PER_VECTOR
// From copy/traffic_cpu.cl:
//   place             a position in an array and on the stage
//   place_list        a list of places
//   BURST_LINES       cache lines in one burst of traffic
//   traffic           the writing and fetching that go on meanwhile

typedef struct {
    local target_t *stage;
    global const source_t *source;
    place_list across, along;
    traffic *traffic;
    long owed; // Bytes by which the traffic is behind.
} layer;

// Keeps the traffic level with the gathering.
INLINE void gathered(layer *l, long elements)
{
    l->owed += elements * sizeof(target_t);
    for (; l->owed >= BURST_LINES * LINE_BYTES; l->owed -= BURST_LINES * LINE_BYTES)
        move_burst(l->traffic);
}

// Steps of a fixed size, of which the last is moved back to end with the range.
#define FOR_EACH_STEP(i, count, size)                                                              \
    _Pragma("unroll 1") for (long i = 0; i < (count) && (i = min(i, (count) - (size)), true);      \
                             i += (size))

// Elements and short runs are too small to be counted one by one.
enum { BATCH = 128 };

INLINE void gather_elements(layer *l)
{
    for (long j = 0; j < l->across.count;) {
        const long end = min(j + BATCH, l->across.count);
        gathered(l, end - j);
#pragma unroll 4
        for (; j < end; j++)
            l->stage[l->across.of[j].stage] = convert(l->source[l->across.of[j].array]);
    }
}

// Runs that repeat one element of the source.
INLINE void gather_repeats(layer *l, long length)
{
    for (long j = 0; j < l->across.count; j++) {
        local target_t *to = l->stage + l->across.of[j].stage;
        const target_t value = convert(l->source[l->across.of[j].array]);
        for (long i = 0; i < length; i++)
            to[i] = value;
        gathered(l, length);
    }
}

// In a program that does not convert, each run is at least a vector long.
INLINE void gather_runs(layer *l, long length, int direction)
{
    for (long j = 0; j < l->across.count; j++) {
        local target_t *restrict to = l->stage + l->across.of[j].stage;
        global const source_t *restrict from = l->source + l->across.of[j].array;
#ifdef WIDTH
        FOR_EACH_STEP (i, length, PER_VECTOR)
            STAGED_VECTOR_AT(to + i) = vector_of_run(from, i, direction);
#else
        for (long i = 0; i < length; i++)
            to[i] = convert(from[i * direction]);
#endif
        gathered(l, length);
    }
}

#ifdef WIDTH

// Takes a whole vector for each run that is shorter. The next runs overwrite the excess.
INLINE void gather_short_runs(layer *l, long length, int direction)
{
    for (long j = 0; j < l->across.count;) {
        const long end = min(j + BATCH, l->across.count);
        gathered(l, (end - j) * length);
#pragma unroll 4
        for (; j < end; j++) {
            const place run = l->across.of[j];
            STAGED_VECTOR_AT(l->stage + run.stage) =
                vector_of_run(l->source + run.array, 0, direction);
        }
    }
}

INLINE void gather_square(layer *l, global const source_t *source, long i, long j)
{
    uint4 square[PER_VECTOR];
    UNROLLED (k, PER_VECTOR)
        square[k] = VECTOR_AT(source + i + l->across.of[j + k].array);
    transpose_vectors(square);
    UNROLLED (k, PER_VECTOR)
        STAGED_VECTOR_AT(l->stage + j + l->along.of[i + k].stage) = square[k];
    gathered(l, PER_VECTOR * PER_VECTOR);
}

// Two strips of a cache line's width, one below the other.
INLINE void gather_two_strips(layer *l, global const source_t *source, long i, long j)
{
    global const source_t *from[2 * PER_VECTOR];
    UNROLLED (k, 2 * PER_VECTOR)
        from[k] = source + i + l->across.of[j + k].array;
    UNROLLED (v, VECTORS_PER_LINE) {
        const int at = v * PER_VECTOR;
        uint8 pair[PER_VECTOR];
        UNROLLED (k, PER_VECTOR)
            pair[k] = (uint8)(VECTOR_AT(from[k] + at), VECTOR_AT(from[k + PER_VECTOR] + at));
        transpose_pair(pair);
        UNROLLED (k, PER_VECTOR)
            UNALIGNED(local, 32, l->stage + j + l->along.of[i + at + k].stage) = pair[k];
    }
    gathered(l, 2 * PER_VECTOR * PER_LINE);
}

INLINE void gather_squares(layer *l)
{
    global const source_t *source = l->source + l->along.of[0].array;
    FOR_EACH_STEP (j, l->across.count, PER_VECTOR) {
        FOR_EACH_STEP (i, l->along.count, PER_VECTOR)
            gather_square(l, source, i, j);
    }
}

// In squares of a cache line a side, so that each cache line is read at once and filled soon: those
// that are a power of two apart evict each other from the cache.
INLINE void gather_lines(layer *l)
{
    global const source_t *source = l->source + l->along.of[0].array;
    FOR_EACH_STEP (j, l->across.count, PER_LINE) {
        FOR_EACH_STEP (i, l->along.count, PER_LINE) {
#pragma unroll 1
            for (long row = j; row < j + PER_LINE; row += 2 * PER_VECTOR)
                gather_two_strips(l, source, i, row);
        }
    }
}

INLINE void split_channels(layer *l, int channels)
{
    global const source_t *source = l->source + l->along.of[0].array;
    FOR_EACH_STEP (j, l->across.count, 2 * PER_VECTOR) {
        uint4 deck[MAX_DECK];
        UNROLLED_UP_TO (k, 2 * channels, 2 * MAX_CHANNELS)
            deck[k] = VECTOR_AT(source + j * channels + k * PER_VECTOR);
        riffle(deck, 2 * channels, VECTOR_BITS + 1);
        UNROLLED_UP_TO (k, 2 * channels, 2 * MAX_CHANNELS)
            STAGED_VECTOR_AT(l->stage + l->along.of[k / 2].stage + j + k % 2 * PER_VECTOR) =
                deck[k];
        gathered(l, 2 * channels * PER_VECTOR);
    }
}

INLINE void join_channels(layer *l, int channels)
{
    FOR_EACH_STEP (i, l->along.count, 2 * PER_VECTOR) {
        uint4 deck[MAX_DECK];
        UNROLLED_UP_TO (k, 2 * channels, 2 * MAX_CHANNELS)
            deck[k] = VECTOR_AT(l->source + l->across.of[k / 2].array + i + k % 2 * PER_VECTOR);
        unriffle(deck, 2 * channels, VECTOR_BITS + 1);
        UNROLLED_UP_TO (k, 2 * channels, 2 * MAX_CHANNELS)
            STAGED_VECTOR_AT(l->stage + i * channels + k * PER_VECTOR) = deck[k];
        gathered(l, 2 * channels * PER_VECTOR);
    }
}

#endif
