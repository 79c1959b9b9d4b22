// Moves images of a few channels of narrow elements, which are interleaved in either array or both,
// and may be mirrored or in the other order. A work-item holds a vector of each channel, and so
// does all of that in its registers.
//
// Takes from C:
//   GROUP       work-items in a group
//   WIDTH       bytes in an element
//   source_t    an element of the source
//   target_t    an element of the target
// From common/move.cl:
//   PER_VECTOR  elements in a vector

#define EACH_CHANNEL(c, count)                                                                     \
    UNROLLED (c, MAX_CHANNELS)                                                                     \
        if (c < (count))

// Deals interleaved channels out to a vector each, or else joins those.
INLINE void shuffle_channels(uint4 *vectors, int channels, bool deals)
{
    enum { PER_WORD = 4 / WIDTH };
    uint given[4 * MAX_CHANNELS];
    EACH_CHANNEL(c, channels)
    {
        given[4 * c] = vectors[c].x, given[4 * c + 1] = vectors[c].y;
        given[4 * c + 2] = vectors[c].z, given[4 * c + 3] = vectors[c].w;
    }
    EACH_CHANNEL(c, channels)
    {
        uint made[4] = {0, 0, 0, 0};
        UNROLLED (k, PER_VECTOR) {
            const int place = c * PER_VECTOR + k;
            const int from =
                deals ? k * channels + c : place % channels * PER_VECTOR + place / channels;
            const source_t element = given[from / PER_WORD] >> from % PER_WORD * WIDTH * 8;
            made[k / PER_WORD] |= (uint)element << k % PER_WORD * WIDTH * 8;
        }
        vectors[c] = (uint4)(made[0], made[1], made[2], made[3]);
    }
}

INLINE void read_channels(uint4 *vectors, global const source_t *first, const channel_parameters *p,
                          int channels)
{
    EACH_CHANNEL(c, channels)
    vectors[c] = *(global const uint4 *)(first + c * p->apart[SOURCE]);
    if (p->is_interleaved[SOURCE]) shuffle_channels(vectors, channels, true);
    if (p->mirrors) {
        EACH_CHANNEL(c, channels)
        vectors[c] = reversed(vectors[c]);
    }
    if (p->reverses_channels) {
        EACH_CHANNEL(c, channels / 2)
        {
            const uint4 early = vectors[c];
            vectors[c] = vectors[channels - 1 - c];
            vectors[channels - 1 - c] = early;
        }
    }
    if (p->is_interleaved[TARGET]) shuffle_channels(vectors, channels, false);
}

KERNEL_OF(GROUP)
copy_channels(global target_t *restrict target, global const source_t *restrict source,
              channel_parameters p)
{
    local uint4 joined[GROUP * MAX_CHANNELS];
    local index_t joined_start[GROUP];
    const uint item = get_local_id(0), channels = p.channels.value;
    const count_t first = GROUP_INDEX * GROUP;
    const offsets at = locate(p.axes, p.all, inside(p.all, first + item, 1));
    target = START_AT(target_t, target, p.offset[TARGET]);
    source = START_AT(source_t, source, p.offset[SOURCE]);

    uint4 vectors[MAX_CHANNELS];
    if (channels == 3)
        read_channels(vectors, source + at.of[SOURCE], &p, 3);
    else if (channels == 4)
        read_channels(vectors, source + at.of[SOURCE], &p, 4);
    else
        read_channels(vectors, source + at.of[SOURCE], &p, 2);

    // Interleaved vectors change hands first, so that neighbouring work-items fill whole sectors.
    const bool trades = p.is_interleaved[TARGET];
    joined_start[item] = at.of[TARGET];
    UNROLLED (c, MAX_CHANNELS) {
        if (c < channels && trades) joined[item * channels + c] = vectors[c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (c, MAX_CHANNELS) {
        if (c >= channels) continue;
        count_t owner = trades ? c * GROUP + item : item * channels + c;
        const index_t nth = take_digit(&owner, p.channels);
        if (first + owner < (count_t)p.all.count)
            *(global uint4 *)(target + (joined_start[owner] + nth * (index_t)p.apart[TARGET])) =
                trades ? joined[c * GROUP + item] : vectors[c];
    }
}
