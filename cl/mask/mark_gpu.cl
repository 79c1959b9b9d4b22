// Marking the elements that are not zero, a chunk to each group, and adding up the chunks' counts.
//
// Takes from C:
//   GROUP       work-items in a group
//   DEPTH       packs that a work-item has in flight
//   PACK        elements in a pack, whose marks fill one or two bytes
//   WIDTH       bytes in an element
// From common/move.cl:
//   source_t    an element
//   PER_VECTOR  elements in a vector
// From mask/marks.cl:
//   mark_word   32 marks, and the number before them

enum { TEAM = 16, TEAMS = GROUP / TEAM };

// The sum of the counts of the work-items before this one. `room` holds GROUP + TEAMS counts.
INLINE count_t count_before(count_t own, local count_t *room)
{
    const int item = get_local_id(0);
    room[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    count_t sum = 0;
    UNROLLED (other, TEAM)
        sum += other < item % TEAM ? room[item / TEAM * TEAM + other] : 0;
    if (item % TEAM == TEAM - 1) room[GROUP + item / TEAM] = sum + own;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (team, TEAMS)
        sum += team < item / TEAM ? room[GROUP + team] : 0;
    return sum;
}

// A bit for each byte that is not zero. The product gathers the bytes' top bits.
INLINE uint nonzero_bytes(uint bytes)
{
    const uint tops = ((bytes & 0x7f7f7f7f) + 0x7f7f7f7f | bytes) & 0x80808080;
    return tops * 0x00204081 >> 28;
}

INLINE uint mark_vector(uint4 bits, ulong significant)
{
#if WIDTH == 1
    return nonzero_bytes(bits.x) | nonzero_bytes(bits.y) << 4 | nonzero_bytes(bits.z) << 8 |
           nonzero_bytes(bits.w) << 12;
#else
    const vector_t vector = to_elements(bits);
    uint marks = 0;
    UNROLLED (k, PER_VECTOR)
        marks |= (uint)is_nonzero(vector.at[k], significant) << k;
    return marks;
#endif
}

#if PACK == 16
typedef ushort pack_marks;
#else
typedef uchar pack_marks;
#endif

enum { CHUNK_PACKS = CHUNK_MARKS / PACK, WORD_PACKS = WORD_MARKS / PACK };

INLINE void mark_aligned_chunk(local pack_marks *marks, global const uint4 *vectors,
                               ulong significant)
{
    enum { VECTORS = PACK / PER_VECTOR };
#pragma unroll 1
    for (int first = get_local_id(0); first < CHUNK_PACKS; first += DEPTH * GROUP) {
        uint4 loaded[DEPTH * VECTORS];
        UNROLLED (v, DEPTH * VECTORS)
            loaded[v] = vectors[(first + v / VECTORS * GROUP) * VECTORS + v % VECTORS];
        UNROLLED (d, DEPTH) {
            uint bits = 0;
            UNROLLED (v, VECTORS)
                bits |= mark_vector(loaded[d * VECTORS + v], significant) << v * PER_VECTOR;
            marks[first + d * GROUP] = bits;
        }
    }
}

INLINE void mark_any_chunk(local pack_marks *marks, global const source_t *elements, int length,
                           ulong significant)
{
#pragma unroll 1
    for (int pack = get_local_id(0); pack < CHUNK_PACKS; pack += GROUP) {
        const int left = length - pack * PACK;
        uint bits = 0;
        if (left >= PACK) {
            UNROLLED (v, PACK / PER_VECTOR) {
                const uint4 vector = load_contiguous(elements + pack * PACK + v * PER_VECTOR);
                bits |= mark_vector(vector, significant) << v * PER_VECTOR;
            }
        } else {
#pragma unroll 1
            for (int k = 0; k < left; k++)
                bits |= (uint)is_nonzero(elements[pack * PACK + k], significant) << k;
        }
        marks[pack] = bits;
    }
}

// Leaves each chunk's count where the next chunk's start belongs.
KERNEL_OF(GROUP)
mask_mark(global mark_word *words, global ulong *starts, global const source_t *source,
          global void *unused, mark_parameters p)
{
    enum { OWN_WORDS = CHUNK_WORDS / GROUP };
    local pack_marks marks[CHUNK_PACKS];
    local count_t room[GROUP + TEAMS];

    const count_t chunk = GROUP_INDEX;
    const int length = clamp(p.length - (long)chunk * CHUNK_MARKS, 0L, (long)CHUNK_MARKS);
    source += p.offset + (long)chunk * CHUNK_MARKS;
    if (length == CHUNK_MARKS && (size_t)source % VECTOR_BYTES == 0)
        mark_aligned_chunk(marks, (global const uint4 *)source, p.significant);
    else
        mark_any_chunk(marks, source, length, p.significant);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int first = get_local_id(0) * OWN_WORDS;
    uint bits[OWN_WORDS], own = 0;
    UNROLLED (w, OWN_WORDS) {
        bits[w] = 0;
        UNROLLED (k, WORD_PACKS)
            bits[w] |= (uint)marks[(first + w) * WORD_PACKS + k] << k * PACK;
        own += popcount(bits[w]);
    }
    uint before = count_before(own, room);
    UNROLLED (w, OWN_WORDS / 2) {
        // Two words at a time, for which the host leaves room.
        const count_t word = chunk * CHUNK_WORDS + first + 2 * w;
        const uint between = before + popcount(bits[2 * w]);
        if (word < (count_t)p.words)
            *(global uint4 *)&words[word] = (uint4)(bits[2 * w], before, bits[2 * w + 1], between);
        before = between + popcount(bits[2 * w + 1]);
    }
    if (get_local_id(0) == GROUP - 1 && chunk < (count_t)p.chunks) {
        starts[chunk + 1] = before;
        if (chunk == 0) starts[0] = 0;
    }
}

// One group. Each work-item takes a stretch of the counts, a batch at a time.
KERNEL_OF(GROUP)
mask_add_counts(global const mark_word *words, global ulong *starts, global const source_t *source,
                global void *unused, mark_parameters p)
{
    enum { BATCH = 8 };
    local count_t room[GROUP + TEAMS];
    global ulong *counts = starts + 1;
    const count_t stretch = ((count_t)p.chunks + GROUP - 1) / GROUP;
    const count_t first = get_local_id(0) * stretch, end = min(first + stretch, (count_t)p.chunks);

    count_t own = 0;
#pragma unroll 1
    for (count_t chunk = first; chunk < end; chunk += BATCH) {
        UNROLLED (k, BATCH)
            own += chunk + k < end ? counts[chunk + k] : 0;
    }
    count_t sum = count_before(own, room);
#pragma unroll 1
    for (count_t chunk = first; chunk < end; chunk += BATCH) {
        count_t batch[BATCH];
        UNROLLED (k, BATCH)
            batch[k] = chunk + k < end ? counts[chunk + k] : 0;
        UNROLLED (k, BATCH) {
            sum += batch[k];
            if (chunk + k < end) counts[chunk + k] = sum;
        }
    }
}
