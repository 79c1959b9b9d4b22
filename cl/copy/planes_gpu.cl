// Deals interleaved channels of narrow elements out to planes, in registers. `row_step` is the
// number of channels, and `row_length` the distance between their planes.
//
// Takes from C:
//   GROUP       work-items in a group
//   source_t    an element of the source
//   target_t    an element of the target
// From common/move.cl:
//   PER_VECTOR  elements in a vector
// From common/vector_gpu.cl:
//   vector_t    a vector, as bits or as elements

INLINE void deal_channels(global target_t *target, index_t plane, global const source_t *source,
                          int channels)
{
    vector_t mixed[MAX_CHANNELS];
    UNROLLED (k, MAX_CHANNELS) {
        if (k < channels) mixed[k] = to_elements(((global const uint4 *)source)[k]);
    }
    UNROLLED (channel, MAX_CHANNELS) {
        if (channel >= channels) continue;
        vector_t own;
        UNROLLED (k, PER_VECTOR) {
            const int place = k * channels + channel;
            own.at[k] = mixed[place / PER_VECTOR].at[place % PER_VECTOR];
        }
        *(global uint4 *)(target + channel * plane) = to_bits(&own);
    }
}

KERNEL_OF(GROUP)
copy_planes(global target_t *restrict target, global const source_t *restrict source,
            flat_parameters p)
{
    const count_t index = GROUP_INDEX * GROUP + (count_t)get_local_id(0);
    if (index >= (count_t)p.all.count) return;

    const offsets at = locate(p.axes, p.all, index);
    UNROLLED (extra, MAX_CHANNELS - 1) {
        if (p.row_step == 2 + extra) {
            deal_channels(target + p.offset[TARGET] + at.of[TARGET], (index_t)p.row_length,
                          source + p.offset[SOURCE] + at.of[SOURCE], 2 + extra);
        }
    }
}
