// Takes elements, or runs of them, by their indices.
//
// Takes from C:
//   WIDTH      bytes in an element
//   source_t   an element of the source
//   target_t   an element of the target
// From common/run_cpu.cl:
//   PER_LINE   elements in a cache line
//   UNALIGNED  an access at any alignment
// From index/lookup_cpu.cl:
//   NOWHERE    the offset of a stray

INLINE void take_elements(global target_t *restrict target, global const source_t *restrict source,
                          found_block *found, int count)
{
    begin_prefetching((global const uchar *)source, WIDTH, found->from, count);
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        PREFETCH(source + found->from[i + ELEMENTS_AHEAD]);
        target[found->to[i]] = found->from[i] == NOWHERE ? (target_t)0 : source[found->from[i]];
    }
}

// Unlike copy_run, it prefetches nothing, since the next run lies elsewhere.
INLINE void take_run(global target_t *to, global const source_t *from, long count, bool streaming)
{
    long i = 0;
    if (streaming && count >= PER_LINE) {
        i = -(size_t)to % LINE_BYTES / WIDTH;
        if (i) UNALIGNED(global, 64, to) = UNALIGNED(global, 64, from);
    }
#pragma unroll 1
    for (; i + PER_LINE <= count; i += PER_LINE)
        store_line(to + i, UNALIGNED(global, 64, from + i), streaming);
#pragma unroll 1
    for (; i + VECTOR_BYTES / WIDTH <= count; i += VECTOR_BYTES / WIDTH)
        UNALIGNED(global, 16, to + i) = UNALIGNED(global, 16, from + i);
    copy_strided(to + i, 1, from + i, 1, count - i);
}

INLINE void take_runs(global target_t *target, global const source_t *source,
                      const lookup_parameters *p, const found_block *found, int count, long length)
{
    const long to_step = p->run_stride[TARGET], from_step = p->run_stride[SOURCE];
    const long bytes = from_step == 1 ? length * WIDTH : 1;
    const int ahead = runs_ahead(length * WIDTH);
    for (int i = -ahead; i < count; i++) {
        if (i + ahead < count) prefetch_run(source + found->from[i + ahead], bytes);
        if (i < 0) continue;

        global target_t *to = target + found->to[i];
        if (found->from[i] == NOWHERE) {
#pragma unroll 1
            for (long e = 0; e < length; e++)
                to[e * to_step] = 0;
        } else if (to_step == 1 && from_step == 1) {
            take_run(to, source + found->from[i], length, p->streaming);
        } else {
            copy_strided(to, to_step, source + found->from[i], from_step, length);
        }
    }
}

KERNEL_OF(1)
index_take_elements(global target_t *restrict target, global const source_t *restrict source,
                    global const uchar *restrict indices, global stray_report *report,
                    lookup_parameters p)
{
    count_t number = get_group_id(0);
    const long start = take_digit(&number, p.pieces) * p.piece_length;
    target += p.offset[TARGET] + start * p.run_stride[TARGET];
    source += p.offset[SOURCE] + start * p.run_stride[SOURCE];

    lookup_share share;
    for (begin_share(&share, &p, number); share.left > 0;) {
        found_block found;
        const int count = look_up(&share, &p, indices, report, &found);
        if (p.run_length == 1)
            take_elements(target, source, &found, count);
        else
            take_runs(target, source, &p, &found, count, min(p.piece_length, p.run_length - start));
    }
}
