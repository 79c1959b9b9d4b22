// A work-item keeps a row of lanes, each with its own total, and adds DEPTH rows of input to them
// at a time: a loop that the compiler turns into vectors. The lanes lie evenly spaced in memory.
// They cover a piece of the first kept axis, for each of a few positions of the first reduced axis.

typedef struct {
    state total[MAX_LANES];
    int position[MAX_LANES]; // Of each lane, along the first reduced axis.
    long step;               // From lane to lane in the input.
    long index_step;         // From position to position.
} lanes;

INLINE void add_rows_by(lanes *all, int count, global const input_t *input, const offsets *rows,
                        int depth, long step)
{
    for (int lane = 0; lane < count; lane++) {
        state states[DEPTH];
        UNROLLED (d, depth) {
            states[d] = lift(input[rows[d].of[SOURCE] + lane * step],
                             rows[d].of[TARGET] + all->position[lane] * all->index_step);
        }
        all->total[lane] = combine(all->total[lane], combine_tree(states, depth));
    }
}

INLINE void add_rows(lanes *all, int count, global const input_t *input, const offsets *rows,
                     int depth)
{
    if (all->step == 1)
        add_rows_by(all, count, input, rows, depth, 1);
    else
        add_rows_by(all, count, input, rows, depth, all->step);
}

static void add_one_row(lanes *all, int count, global const input_t *input, offsets row)
{
    add_rows(all, count, input, &row, 1);
}

// Leaves the totals of `outputs` outputs in the first lanes.
INLINE void reduce_chunk(lanes *all, int outputs, global const input_t *input,
                         const reduce_parameters *p, long chunk)
{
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
            add_one_row(all, outputs * (int)count, input, row);
        if (waiting == DEPTH) {
            add_rows(all, outputs * positions, input, rows, DEPTH);
            waiting = 0;
        }

        left -= count;
        column += count;
        if (column < inner->length.value) continue;
        column = 0;
        next_row(&at, p->axes, p->reduced);
    }
#pragma unroll 1
    for (int d = 0; d < waiting; d++)
        add_one_row(all, outputs * positions, input, rows[d]);

    for (int left = positions; left > 1; left = (left + 1) / 2) {
        const state *upper = all->total + (left + 1) / 2 * outputs;
        for (int lane = 0; lane < left / 2 * outputs; lane++)
            all->total[lane] = combine(all->total[lane], upper[lane]);
    }
}

KERNEL_OF(1)
reduce_lanes(global result_t *restrict result, global const input_t *restrict input,
             global state *restrict partials, reduce_parameters p)
{
    const walk_axis kept = p.axes[p.kept.first], reduced = p.axes[p.reduced.first];
    const long width = max(p.kept_lanes.value, 1L);
    const long blocks_per_row = (kept.length.value + width - 1) / width;

    lanes all;
    all.step = width > 1 ? kept.stride[SOURCE] : reduced.stride[SOURCE];
    all.index_step = reduced.stride[TARGET];
    for (int lane = 0; lane < width * p.reduced_lanes.value; lane++)
        all.position[lane] = lane / (int)width;

    const long first = get_group_id(0) * p.share;
    for (long job = first; job < min(first + p.share, p.blocks.value * p.chunks.value); job++) {
        count_t block, chunk;
        split_job(&p, job, &block, &chunk);
        const long column = block % blocks_per_row * width;
        const long first_output = block / blocks_per_row * kept.length.value + column;
        const int outputs = (int)min(width, kept.length.value - column);
        const offsets at = locate(p.axes, p.kept, first_output);

        reduce_chunk(&all, outputs, input + p.offset[SOURCE] + at.of[SOURCE], &p, chunk);
        if (p.chunks.value > 1) {
            for (int o = 0; o < outputs; o++)
                partials[chunk * p.kept.count + first_output + o] = all.total[o];
        } else {
            global result_t *to = result + p.offset[TARGET] + at.of[TARGET];
            for (int o = 0; o < outputs; o++)
                to[o * kept.stride[TARGET]] = finish(all.total[o]);
        }
    }
}

// Folds the chunks' states in halves, where they lie.
KERNEL_OF(1)
reduce_merge(global result_t *restrict result, global const input_t *restrict input,
             global state *restrict partials, reduce_parameters p)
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
        result[p.offset[TARGET] + locate(p.axes, p.kept, o).of[TARGET]] = finish(partials[o]);
}
