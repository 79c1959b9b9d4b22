// A work-item keeps a row of lanes, each with its own total, and adds DEPTH rows of input to them
// at a time: a loop that the compiler turns into vectors. The lanes lie evenly spaced in memory.
// They cover a piece of the first kept axis, for each of a few positions of the first reduced axis.

typedef struct {
    state total[MAX_LANES];
    int position[MAX_LANES]; // Of each lane, along the first reduced axis.
    long step[COLUMNS];      // From lane to lane. For TARGET, from position to position.
    global const input_t *input, *thresholds;
    const reduce_parameters *p;
} lanes;

INLINE void add_rows_by(lanes *all, int count, const offsets *rows, int depth, long step,
                        bool reads_thresholds)
{
    const operator_arguments given = all->p->arguments;
    for (int lane = 0; lane < count; lane++) {
        state states[DEPTH];
        UNROLLED (d, depth) {
            const number threshold =
                reads_thresholds
                    ? to_number(all->thresholds[rows[d].of[THIRD] + lane * all->step[THIRD]])
                    : CONSTANT_AS(number, &given);
            states[d] = lift(all->input[rows[d].of[SOURCE] + lane * step],
                             rows[d].of[TARGET] + all->position[lane] * all->step[TARGET],
                             threshold, &given);
        }
        all->total[lane] = combine(all->total[lane], combine_tree(states, depth));
    }
}

INLINE void add_rows(lanes *all, int count, const offsets *rows, int depth)
{
    if (all->step[SOURCE] == 1 && !has_thresholds(all->p))
        add_rows_by(all, count, rows, depth, 1, false);
    else
        add_rows_by(all, count, rows, depth, all->step[SOURCE], has_thresholds(all->p));
}

static void add_one_row(lanes *all, int count, offsets row)
{
    add_rows(all, count, &row, 1);
}

// Whether a search has a match for every output, so that the rest need not be read.
INLINE bool is_finished(const lanes *all, int outputs, int positions)
{
#ifdef FIND
    for (int o = 0; o < outputs; o++) {
        state first = NO_INDEX;
        for (int position = 0; position < positions; position++)
            first = combine(first, all->total[position * outputs + o]);
        if (first == NO_INDEX) return false;
    }
    return all->p->in_index_order;
#else
    return false;
#endif
}

// Leaves the totals of `outputs` outputs in the first lanes.
INLINE void reduce_chunk(lanes *all, int outputs, long chunk)
{
    const reduce_parameters *p = all->p;
    const int positions = (int)p->reduced_lanes.value;
    const walk_axis *inner = &p->axes[p->reduced.first];
    for (int lane = 0; lane < outputs * positions; lane++)
        all->total[lane] = identity();

    offsets rows[DEPTH];
    int waiting = 0;
    cursor at;
    const long start = chunk * p->chunk_length;
    long column = seek(&at, p->axes, p->reduced, start);
    for (long left = min(p->chunk_length, p->reduced.count - start); left > 0;) {
        const long count = min(min(left, inner->length.value - column), (long)positions);
        offsets row = at.row;
        row.of[TARGET] += p->first_index;
        move_along(&row, inner->stride, column);
        if (count == positions)
            rows[waiting++] = row;
        else
            add_one_row(all, outputs * (int)count, row);
        if (waiting == DEPTH) {
            add_rows(all, outputs * positions, rows, DEPTH);
            waiting = 0;
            if (is_finished(all, outputs, positions)) break;
        }

        left -= count;
        column += count;
        if (column < inner->length.value) continue;
        column = 0;
        next_row(&at, p->axes, p->reduced);
    }
#pragma unroll 1
    for (int d = 0; d < waiting; d++)
        add_one_row(all, outputs * positions, rows[d]);

    for (int left = positions; left > 1; left = (left + 1) / 2) {
        const state *upper = all->total + (left + 1) / 2 * outputs;
        for (int lane = 0; lane < left / 2 * outputs; lane++)
            all->total[lane] = combine(all->total[lane], upper[lane]);
    }
}

KERNEL_OF(1) reduce_lanes(REDUCE_ARGUMENTS)
{
    const walk_axis kept = p.axes[p.kept.first], reduced = p.axes[p.reduced.first];
    const long width = max(p.kept_lanes.value, 1L);
    const long blocks_per_row = (kept.length.value + width - 1) / width;

    lanes all;
    all.p = &p;
    UNROLLED (column, COLUMNS)
        all.step[column] = (width > 1 && column != TARGET ? kept : reduced).stride[column];
    for (int lane = 0; lane < width * p.reduced_lanes.value; lane++)
        all.position[lane] = lane / (int)width;

    const long first = get_group_id(0) * p.share;
    for (long job = first; job < min(first + p.share, p.blocks.value * p.chunks.value); job++) {
        count_t block, chunk;
        split_job(&p, job, &block, &chunk);
        const long column = block % blocks_per_row * width;
        const long first_output = block / blocks_per_row * kept.length.value + column;
        const int outputs = (int)min(width, kept.length.value - column);
        offsets at = locate(p.axes, p.kept, first_output);
        all.input = input + p.offset[SOURCE] + at.of[SOURCE];
        all.thresholds = third + p.offset[THIRD] + at.of[THIRD];

        offsets unsettled = at;
        int settled = 0;
        for (; settled < outputs && is_settled(result, &p, unsettled); settled++)
            move_along(&unsettled, kept.stride, 1);
        if (settled == outputs) continue;

        reduce_chunk(&all, outputs, chunk);
        if (p.chunks.value > 1) {
            for (int o = 0; o < outputs; o++)
                partials[chunk * p.kept.count + first_output + o] = all.total[o];
        } else {
            for (int o = 0; o < outputs; o++, move_along(&at, kept.stride, 1))
                store_result(result, third, &p, at, all.total[o]);
        }
    }
}

// Folds the chunks' states in halves, where they lie.
KERNEL_OF(1) reduce_merge(REDUCE_ARGUMENTS)
{
    const long first = get_group_id(0) * p.share;
    const long outputs = min(p.share, p.kept.count - first);
    for (long left = p.reduced.count; left > 1; left = (left + 1) / 2) {
        for (long chunk = 0; chunk < left / 2; chunk++) {
            global state *lower = partials + chunk * p.kept.count + first;
            global const state *upper = lower + (left + 1) / 2 * p.kept.count;
            for (long o = 0; o < outputs; o++)
                lower[o] = combine(lower[o], upper[o]);
        }
    }
#pragma unroll 1
    for (long o = first; o < first + outputs; o++)
        store_result(result, third, &p, locate(p.axes, p.kept, o), partials[o]);
}
