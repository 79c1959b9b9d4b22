// Template: one round of kernel NAME, in which a work-item reads DEPTH packs for each pack of its
// totals, and adds them. A pack lies along the kept axes if there are several outputs, and
// otherwise along the reduced ones.
//
// An array's rows need not be aligned. Along a reduced row, the packs are the aligned vectors that
// cover it, less what lies outside. Along a kept row of narrow elements, a pack is read as words.
//
// Takes from C:
//   PACK              elements in one access
//   PACK_BYTES        bytes in a pack of the input
//   DEPTH             accesses that a work-item has in flight
//   OUTPUTS           totals that a work-item keeps
//   PICKS_PARAMETERS  1 if the compiler cannot cheaply index an array in a kernel's parameters
//   input_t           an element of the input
//   COMPUTED          defined if a user's body computes the elements of a reduction
//   NANVAR            defined for a variance that skips NaN
//   RAGGED_ROWS       1 if the kernel's packs may lie along reduced rows that are not aligned
//   SUMS_BY_WORDS     1 if an instruction of NVIDIA's adds four of the row's bytes at once
//   LOADS             packs that a work-item computes at once
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   source            where the elements come from
// From map_reduce/map_reduce_gpu.cl:
//   COMPUTE_PACKS     runs a user's body for LOADS packs
// From reduce/operators.cl:
//   state             a partial result

#define KEPT_PACK (OUTPUTS > 1 ? PACK : 1)
#define REDUCED_PACK (PACK / KEPT_PACK)
#define WHOLE_PACK ((1U << REDUCED_PACK) - 1)

typedef union {
#if PACK == 1 || defined(COMPUTED)
    input_t bits;
#elif PICKS_PARAMETERS && PACK > 4
    // With a uint4 here, AMD's and Intel's compilers keep narrow elements in memory.
    struct __attribute__((aligned(PACK_BYTES))) {
        uint word[PACK_BYTES / 4];
    } bits;
#else
    BITS(PACK_BYTES) bits;
#endif
#if PACK > 1 && !defined(COMPUTED)
    uint word[PACK_BYTES / 4];
#endif
    input_t at[PACK];
} OF_KERNEL(pack);

#ifdef COMPUTED

INLINE void OF_KERNEL(read)(OF_KERNEL(pack) loaded[][DEPTH], const offsets *at,
                            const offsets *output, source input, const reduce_parameters *p)
{
    offsets places[LOADS];
    input_t computed[LOADS][PACK];
    UNROLLED (j, LOADS)
        places[j] = add_offsets(output[j / DEPTH], at[j % DEPTH]);
    COMPUTE_PACKS(computed, input, places, p, OUTPUTS > 1 ? p->kept : p->reduced);
    UNROLLED (j, LOADS) {
        UNROLLED (k, PACK)
            loaded[j / DEPTH][j % DEPTH].at[k] = computed[j][k];
    }
}

#else

INLINE void OF_KERNEL(load)(OF_KERNEL(pack) * pack, source first)
{
#if KEPT_PACK > 1 && PACK_BYTES < 4 * PACK
    enum { PACK_WORDS = PACK_BYTES / 4 };
    const uint skew = (uint)(size_t)first % 4;
    global const uint *words = (global const uint *)((global const uchar *)first - skew);
    uint word[PACK_WORDS + 1];
    UNROLLED (k, PACK_WORDS)
        word[k] = words[k];
    word[PACK_WORDS] = skew ? words[PACK_WORDS] : 0;
    UNROLLED (k, PACK_WORDS)
        pack->word[k] = word_across(word[k], word[k + 1], skew);
#else
    pack->bits = ((global const OF_KERNEL(pack) *)first)->bits;
#endif
}

INLINE void OF_KERNEL(read)(OF_KERNEL(pack) loaded[][DEPTH], const offsets *at,
                            const offsets *output, source input, const reduce_parameters *p)
{
    UNROLLED (d, DEPTH) {
        UNROLLED (o, OUTPUTS / KEPT_PACK)
            OF_KERNEL(load)(&loaded[o][d], input + (output[o].of[SOURCE] + at[d].of[SOURCE]));
    }
}

// Moves the pack at a position back to the aligned vector that it starts in, or to the row's last.
// Returns a bit for each of its elements that lies in the row.
INLINE uint OF_KERNEL(align)(offsets *at, count_t position, index_t origin, const walk_axis *row,
                             const reduce_parameters *p)
{
    const int skew = ((int)p->offset[SOURCE] + (int)origin + (int)at->of[SOURCE]) & (PACK - 1);
    const index_t place = take_digit(&position, row->length);
    const int inside = (int)min((index_t)p->row_length - place + skew, (index_t)PACK);
    const int back = inside > 0 ? skew : skew + PACK;
    at->of[SOURCE] -= back;
    at->of[TARGET] -= back * (index_t)row->stride[TARGET];
    at->of[THIRD] -= back * (index_t)row->stride[THIRD];
    return ((1U << max(inside, 0)) - 1) & (place ? ~0U : ~0U << skew);
}

#endif

// Only a ragged round tests which elements are present.
INLINE void OF_KERNEL(add)(state *total, OF_KERNEL(pack) loaded[][DEPTH], const uint *present,
                           const offsets *at, const offsets *output, global const input_t *third,
                           const reduce_parameters *p, bool ragged)
{
#if SUMS_BY_WORDS
    UNROLLED (k, 4 * DEPTH) {
        // The product spreads four bits over four bytes.
        const uint bits = ragged ? present[k / 4] >> k % 4 * 4 & 15 : 15;
        const uint weights = bits * 0x204081 & 0x1010101, word = loaded[0][k / 4].word[k % 4];
        if ((input_t)-1 < 0)
            asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(*total) : "r"(word), "r"(weights));
        else
            asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(*total) : "r"(word), "r"(weights));
    }
#else
    LOOK_UP(walk_axis, innermost, p->axes, LENGTH_OF(p->axes), p->reduced.first);
    UNROLLED (o, OUTPUTS) {
        state lifted[DEPTH * REDUCED_PACK];
        UNROLLED (d, DEPTH) {
            UNROLLED (k, REDUCED_PACK) {
                const input_t element = loaded[o / KEPT_PACK][d].at[o % KEPT_PACK + k];
                offsets here = at[d];
                move_along(&here, innermost->stride, k);
                lifted[d * REDUCED_PACK + k] = ragged && !(present[d] >> k & 1)
                                                   ? identity()
                                                   : lift_at(element, third, p, output[o], here);
            }
        }
#ifdef NANVAR
        total[o] = combine(total[o], pool(lifted, DEPTH * REDUCED_PACK));
#else
        state states[DEPTH];
        UNROLLED (d, DEPTH)
            states[d] = combine_tree(&lifted[d * REDUCED_PACK], REDUCED_PACK);
        total[o] = combine(total[o], combine_tree(states, DEPTH));
#endif
    }
#endif
}

INLINE void OF_KERNEL(read_and_add)(state *total, const offsets *output, source input,
                                    global const input_t *third, const reduce_parameters *p,
                                    count_t first, count_t end, bool may_end)
{
    // Places past the end repeat the last pack, so that loads need no test, and a user's body sees
    // only true elements.
    const count_t step = (count_t)p->reduced_ways.value * REDUCED_PACK;
    count_t position[DEPTH], digits[DEPTH];
    offsets at[DEPTH];
    uint present[DEPTH];
    UNROLLED (d, DEPTH) {
        digits[d] = position[d] =
            may_end ? min(first + d * step, end - REDUCED_PACK) : first + d * step;
        present[d] = first + d * step < end ? WHOLE_PACK : 0;
    }
    locate_each(p->axes, p->reduced, digits, at, DEPTH);

    bool ragged = may_end;
#if RAGGED_ROWS
    uint in_all = present[DEPTH - 1];
    if (p->row_length) {
        LOOK_UP(walk_axis, row, p->axes, LENGTH_OF(p->axes), p->reduced.first);
        UNROLLED (d, DEPTH)
            in_all &= present[d] &=
                OF_KERNEL(align)(&at[d], position[d], output->of[SOURCE], row, p);
    }
    ragged = in_all != WHOLE_PACK;
#endif
    OF_KERNEL(pack) loaded[OUTPUTS / KEPT_PACK][DEPTH];
    OF_KERNEL(read)(loaded, at, output, input, p);
    if (ragged)
        OF_KERNEL(add)(total, loaded, present, at, output, third, p, true);
    else
        OF_KERNEL(add)(total, loaded, present, at, output, third, p, false);
}

// Whole rounds have code of their own, unless it would repeat a user's body, or would still have to
// look for the ends of rows.
INLINE void OF_KERNEL(round)(state *total, const offsets *output, source input,
                             global const input_t *third, const reduce_parameters *p, count_t first,
                             count_t end)
{
#if !defined(COMPUTED) && !RAGGED_ROWS
    if (first + (DEPTH - 1) * (count_t)p->reduced_ways.value * REDUCED_PACK < end) {
        OF_KERNEL(read_and_add)(total, output, input, third, p, first, end, false);
        return;
    }
#endif
    OF_KERNEL(read_and_add)(total, output, input, third, p, first, end, true);
}
