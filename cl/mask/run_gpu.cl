// Takes and puts where the covered array is one run, with a mark for each element. A group has a
// whole tile of it, within one chunk, and each work-item moves DEPTH vectors of that.
//
// Takes from C:
//   GROUP       work-items in a group
//   DEPTH       vectors that a work-item has in flight
//   WIDTH       bytes in an element
// From common/move.cl:
//   source_t    an element
//   PER_VECTOR  elements in a vector
// From mask/marks.cl:
//   mark_word   32 marks, and the number before them

enum { TILE = GROUP * DEPTH * PER_VECTOR };

typedef struct {
    COPIED uint bits;
    COPIED uint rank; // Of the vector's first element, in its chunk.
} vector_marks;

// The place in the tile of a work-item's vector.
INLINE uint place_of(int d)
{
    return (d * GROUP + (uint)get_local_id(0)) * PER_VECTOR;
}

// `kept` is zero in an idle launch, whose marks mean nothing.
INLINE vector_marks marks_of(global const mark_word *tile_words, int d, uint kept)
{
    const uint place = place_of(d);
    const mark_word word = tile_words[place / WORD_MARKS];
    return (vector_marks){word.x >> place % WORD_MARKS & ((1u << PER_VECTOR) - 1) & kept,
                          rank_in_chunk(word, place)};
}

// The marked elements are gathered on a stage, where they lie as they will in the result's vectors.
KERNEL_OF(GROUP)
mask_take_run(global const mark_word *words, global const ulong *starts,
              global const source_t *source, global source_t *target, move_parameters p)
{
    local uint4 vectors[GROUP * DEPTH + 1];
    local source_t *stage = (local source_t *)vectors;
    const uint kept = p.all.count ? ~0u : 0;
    const count_t tile = kept ? GROUP_INDEX * TILE : 0;
    words += tile / WORD_MARKS;
    source += p.offset[COVERED] + tile;

    vector_marks marks[DEPTH];
    uint4 loaded[DEPTH];
    UNROLLED (d, DEPTH)
        marks[d] = marks_of(words, d, kept);
    if ((size_t)source % VECTOR_BYTES == 0) {
        UNROLLED (d, DEPTH)
            loaded[d] = marks[d].bits ? *(global const uint4 *)(source + place_of(d)) : 0;
    } else {
        UNROLLED (d, DEPTH)
            loaded[d] = marks[d].bits ? load_contiguous(source + place_of(d)) : 0;
    }

    const mark_word last = words[TILE / WORD_MARKS - 1];
    const uint before = words[0].y;
    const count_t start = (count_t)starts[tile / CHUNK_MARKS] + before;
    const uint skew = start % PER_VECTOR, end = (skew + last.y + popcount(last.x) - before) & kept;
    UNROLLED (d, DEPTH) {
        const vector_t vector = to_elements(loaded[d]);
        uint next = skew + marks[d].rank - before;
        UNROLLED (k, PER_VECTOR) {
            if (marks[d].bits >> k & 1) stage[next++] = vector.at[k];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    target += start - skew;
    const uint item = get_local_id(0), whole = end / PER_VECTOR;
    UNROLLED (d, DEPTH) {
        const uint v = d * GROUP + item;
        if (v < whole && (v || !skew)) ((global uint4 *)target)[v] = vectors[v];
    }
    // The vectors at both ends are shared with other groups.
    const uint ragged = item < PER_VECTOR ? item : whole * PER_VECTOR + item - PER_VECTOR;
    const bool is_own = item < PER_VECTOR ? skew || !whole : whole;
    if (is_own && ragged >= skew && ragged < end) target[ragged] = stage[ragged];
}

// A vector that has any mark is written whole, which spares the memory a store for each element.
KERNEL_OF(GROUP)
mask_put_run(global const mark_word *words, global const ulong *starts,
             global const source_t *source, global source_t *target, move_parameters p)
{
    const uint kept = p.all.count ? ~0u : 0, all = (1u << PER_VECTOR) - 1;
    const count_t tile = kept ? GROUP_INDEX * TILE : 0;
    words += tile / WORD_MARKS;
    target += p.offset[COVERED] + tile;
    source += p.offset[PACKED] + (long)starts[tile / CHUNK_MARKS] * p.step;

    vector_marks marks[DEPTH];
    uint4 loaded[DEPTH];
    UNROLLED (d, DEPTH)
        marks[d] = marks_of(words, d, kept);
    UNROLLED (d, DEPTH) {
        const bool is_mixed = marks[d].bits && marks[d].bits != all;
        loaded[d] = is_mixed ? *(global const uint4 *)(target + place_of(d)) : 0;
    }
    UNROLLED (d, DEPTH) {
        vector_t vector = to_elements(loaded[d]);
        index_t next = (index_t)marks[d].rank * (index_t)p.step;
        UNROLLED (k, PER_VECTOR) {
            if (!(marks[d].bits >> k & 1)) continue;
            vector.at[k] = p.is_scalar ? REPEATED(WIDTH, p.repeated) : source[next];
            next += (index_t)p.step;
        }
        loaded[d] = to_bits(&vector);
    }
    UNROLLED (d, DEPTH) {
        if (marks[d].bits) *(global uint4 *)(target + place_of(d)) = loaded[d];
    }
}
