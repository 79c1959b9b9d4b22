// Template: NAME puts or reduces slices in the order of their positions, with no sort. No two
// work-items write one element: each has its own outer steps, keys, or copy of the target.
//
// Takes from C:
//   NAME       the kernel's name
//   element_t  an element of the arrays
//   IDENTITY   defined for a reduction: the number that folding leaves any other unchanged by

#ifndef IDENTITY
#define updated(old, value) (value)
#endif

enum { OUTER_TILE = 16 };

INLINE void list_slices(found_block *found, const scatter_parameters *p, global const uchar *keys,
                        long first, int count)
{
    const long step = p->step, stride = p->axes[p->positions.first].stride[SOURCE];
    if (p->positions.rank == 1 && !p->period.value && p->keys.key_width == sizeof(uint)) {
        VECTORISED
        for (int i = 0; i < count; i++)
            found->to[i] = ((global const uint *)keys)[first + i] * step;
        fill_ramp(found->from, count, first * stride, stride);
        return;
    }
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        count_t rest = first + i;
        found->from[i] = locate(p->axes, p->positions, rest).of[SOURCE];
        found->to[i] = step * (p->period.value ? take_digit(&rest, p->period)
                                               : load_key(keys, rest, p->keys.key_width));
    }
}

// Keeps the slices that lie within `reach` of `lowest`. They are marked in a word first, since a
// branch for each would often be mispredicted.
INLINE int keep_owned(found_block *found, int count, ulong lowest, ulong reach)
{
    int kept = 0;
    for (int first = 0; first < count; first += 64) {
        const long marked = min(count - first, 64);
        ulong owned = 0;
        VECTORISED
        for (long i = 0; i < marked; i++)
            owned |= (ulong)(found->to[first + i] - lowest < reach) << i;
#pragma unroll 1
        for (; owned; owned &= owned - 1, kept++) {
            const long i = first + popcount(~owned & (owned - 1));
            found->to[kept] = found->to[i];
            found->from[kept] = found->from[i];
        }
    }
    return kept;
}

INLINE void update_elements(global element_t *restrict target,
                            global const element_t *restrict source, found_block *found, int count)
{
    begin_prefetching((global const uchar *)target, sizeof(element_t), found->to, count);
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        PREFETCH(target + found->to[i + ELEMENTS_AHEAD]);
        target[found->to[i]] = updated(target[found->to[i]], source[found->from[i]]);
    }
}

INLINE void update_run(global element_t *restrict to, global const element_t *restrict from,
                       const walk_axis *run)
{
    const long count = run->length.value;
    const long to_step = run->stride[TARGET], from_step = run->stride[SOURCE];
    if (to_step == 1 && from_step == 1) {
        VECTORISED
        for (long i = 0; i < count; i++)
            to[i] = updated(to[i], from[i]);
        return;
    }
#pragma unroll 1
    for (long i = 0; i < count; i++)
        to[i * to_step] = updated(to[i * to_step], from[i * from_step]);
}

INLINE void update_slices(global element_t *target, global const element_t *source,
                          const scatter_parameters *p, const found_block *found, int count)
{
    const walk_axis *run = &p->axes[p->inner.first];
    const long bytes = run->length.value * sizeof(element_t);
    const int ahead = runs_ahead(bytes);
    for (int i = -ahead; i < count; i++) {
        if (i + ahead < count) {
            prefetch_run(target + found->to[i + ahead], run->stride[TARGET] == 1 ? bytes : 1);
            prefetch_run(source + found->from[i + ahead], run->stride[SOURCE] == 1 ? bytes : 1);
        }
        for (long done = 0; i >= 0 && done < p->inner.count; done += run->length.value) {
            offsets at = {{0}};
            if (done) at = locate(p->axes, p->inner, done);
            update_run(target + found->to[i] + at.of[TARGET],
                       source + found->from[i] + at.of[SOURCE], run);
        }
    }
}

KERNEL_OF(1)
NAME(global element_t *restrict target, global const element_t *restrict source,
     global const uchar *restrict keys, global const uint *restrict ledger, scatter_parameters p)
{
    if (!p.owners || ledger[LEDGER_VETO]) return;
    count_t job = get_group_id(0);
    const long chunk = take_digit(&job, p.chunks), first = chunk * p.chunk_length;
    const long end = min(first + p.chunk_length, p.positions.count);
    const long reach = p.owned_keys * p.step, first_outer = job / p.owners * p.share;
    const long outer_end = min(first_outer + p.share, p.outer.count);
    target += p.offset[TARGET] + chunk * p.partial_count;
    source += p.offset[SOURCE];
#ifdef IDENTITY
#pragma unroll 1
    for (long i = 0; i < p.partial_count; i++)
        target[locate(p.axes, p.outer, first_outer).of[TARGET] + i] = to_element((number)IDENTITY);
#endif

    // A block's keys serve a tile of outer steps, few enough that their targets stay in the cache.
    for (long tile = first_outer; tile < outer_end; tile += OUTER_TILE) {
        for (long next = first; next < end; next += BLOCK) {
            found_block found;
            int count = (int)min(end - next, (long)BLOCK);
            list_slices(&found, &p, keys, next, count);
            if (p.owners > 1) count = keep_owned(&found, count, job % p.owners * reach, reach);
            for (long outer = tile; outer < min(tile + OUTER_TILE, outer_end); outer++) {
                const offsets at = locate(p.axes, p.outer, outer);
                if (p.inner.count == 1)
                    update_elements(target + at.of[TARGET], source + at.of[SOURCE], &found, count);
                else
                    update_slices(target + at.of[TARGET], source + at.of[SOURCE], &p, &found,
                                  count);
            }
        }
    }
}
