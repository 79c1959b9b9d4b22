// A work-item's lanes cover a piece of the first kept axis, for each of a few positions of the
// first reduced axis.
//
// Takes from C:
//   DEPTH             rows that are added to the lanes at once
//   input_t           an element of the input
//   result_t          an element of the result
//   FIND              defined in a search
//   reduce_lanes      in a user's reduction, another name for the first kernel
//   reduce_merge      the same for the second
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   REDUCE_ARGUMENTS  the kernel's arguments, among them `partials` and `p`
//   OPEN_ARGUMENTS    declares `input`, `result` and `third`
// From reduce/lanes_cpu.cl:
//   lanes             a row of totals
//   batch             rows to add to them
//   NO_TICKET         marks a lane that has no answer yet
// From reduce/operators.cl:
//   state             a partial result
//   merged            the same for several chunks

// Without `restrict`, every round would first test its rows against the totals.
static __attribute__((noinline)) void add_full_batch(lanes *restrict all, long count,
                                                     const batch *b)
{
    add_rows(all, count, b, DEPTH);
}

static __attribute__((noinline)) void add_row(lanes *restrict all, long count, const offsets *row)
{
    if (lacks_tickets(all)) {
        add_any_row(all, count, *row);
        return;
    }
    batch single;
    single.row[0] = *row;
    single.rounds = single.positions = 1;
    single.prefetches = all->p->reduced_is_inner;
    add_rows(all, count, &single, 1);
}

// Whether a search has a match for every output, so that the rest need not be read.
INLINE bool is_finished(const lanes *all, int outputs, int positions)
{
#ifdef FIND
    for (int o = 0; o < outputs; o++) {
        int lane = o;
        while (all->uses_tickets ? all->ticket[lane] == NO_TICKET
                                 : total_of(all, lane) == NO_INDEX) {
            lane += outputs;
            if (lane >= outputs * positions) return false;
        }
    }
    return all->p->in_index_order;
#else
    return false;
#endif
}

// A processor prefetches only so far along one stream, so it reads faster from several, if
// they are long enough to get going.
enum { STREAMS = 4, SHORTEST_STREAM_BYTES = 4096 };

INLINE offsets locate_row(const reduce_parameters *p, offsets origin, long column)
{
    origin.of[TARGET] += p->first_index;
    move_along(&origin, p->axes[p->reduced.first].stride, column);
    return origin;
}

// Adds `rounds` full batches that follow each other along the first reduced axis.
INLINE void add_stretch(lanes *all, long count, offsets origin, long column, long rounds)
{
    const long positions = all->p->reduced_ways.value;
    const long bytes = rounds * DEPTH * count * sizeof(input_t);
    const bool splits = bytes >= STREAMS * SHORTEST_STREAM_BYTES;
    batch b;
    b.rounds = rounds;
    b.prefetches = !splits && all->p->reduced_is_inner;
    b.positions = (splits ? DEPTH / STREAMS : DEPTH) * positions;
    UNROLLED (d, DEPTH) {
        const int stream = d / (DEPTH / STREAMS), in_stream = d % (DEPTH / STREAMS);
        const long start =
            splits ? stream * rounds * b.positions + in_stream * positions : d * positions;
        b.row[d] = locate_row(all->p, origin, column + start);
    }
    add_full_batch(all, count, &b);
}

INLINE void add_waiting_rows(lanes *all, long count, const batch *b, int *waiting)
{
    if (*waiting == DEPTH && !lacks_tickets(all)) {
        add_full_batch(all, count, b);
    } else {
#pragma unroll 1
        for (int d = 0; d < *waiting; d++)
            add_row(all, count, &b->row[d]);
    }
    *waiting = 0;
}

// How far to go before looking whether a search is over: not far at first.
INLINE long patience(long done, long positions)
{
#ifdef FIND
    return done < DEPTH * positions / 2 ? positions : 7 * done;
#else
    return LONG_MAX;
#endif
}

INLINE void add_chunk(lanes *all, int outputs, int positions, long start)
{
    const reduce_parameters *p = all->p;
    const long row_length = p->axes[p->reduced.first].length.value;
    const long length = min(p->chunk_length, p->reduced.count - start);
    const long count = outputs * positions, round = DEPTH * positions;

    // Rows too few for a stretch wait here for others.
    batch b;
    b.rounds = b.positions = 1;
    b.prefetches = p->reduced_is_inner;
    int waiting = 0;

    cursor at;
    long column = seek(&at, p->axes, p->reduced, start);
    for (long done = 0; done < length;) {
        long taken = min(min(length - done, row_length - column), patience(done, positions));
        if (taken >= round && !lacks_tickets(all)) {
            taken -= taken % round;
            add_stretch(all, count, at.row, column, taken / round);
        } else if (taken >= positions) {
            taken = positions;
            b.row[waiting++] = locate_row(p, at.row, column);
            if (waiting == DEPTH || patience(done, positions) == positions)
                add_waiting_rows(all, count, &b, &waiting);
        } else {
            const offsets row = locate_row(p, at.row, column);
            add_row(all, outputs * taken, &row);
        }
        if (!waiting && is_finished(all, outputs, positions)) return;

        done += taken;
        column += taken;
        if (column < row_length) continue;
        column = 0;
        next_row(&at, p->axes, p->reduced);
    }
    add_waiting_rows(all, count, &b, &waiting);
}

// Leaves the totals of `outputs` outputs in the first lanes.
INLINE void reduce_chunk(lanes *all, int outputs, long chunk)
{
    const int positions = (int)all->p->reduced_ways.value;
    const long start = chunk * all->p->chunk_length;
    clear_lanes(all, outputs * positions, all->p->first_index + start);
    const long channels = lacks_tickets(all) ? 0 : all->p->channels;
    if (channels == 2)
        add_pixels(all, outputs, 2);
    else if (channels == 3)
        add_pixels(all, outputs, 3);
    else if (channels == 4)
        add_pixels(all, outputs, 4);
    else
        add_chunk(all, outputs, positions, start);
    redeem_tickets(all, outputs * positions);

    for (long left = positions; left > 1; left = (left + 1) / 2) {
        const long upper = (left + 1) / 2 * outputs;
        VECTORISED
        for (long lane = 0; lane < left / 2 * outputs; lane++)
            add_to_total(all, lane, total_of(all, upper + lane));
    }
}

INLINE void store_results(global result_t *result, global input_t *third, const lanes *all,
                          offsets at, long outputs)
{
    const reduce_parameters *p = all->p;
    const long *stride = p->axes[p->kept.first].stride;
    if (stride[TARGET] != 1 || p->resumes || p->has_third) {
#pragma unroll 1
        for (long o = 0; o < outputs; o++, move_along(&at, stride, 1))
            store_result(result, third, p, at, total_of(all, o));
        return;
    }

    const operator_arguments given = p->arguments;
    result += p->offset[TARGET] + at.of[TARGET];
    for (long o = 0; o < outputs; o += LINE_BYTES / sizeof(result_t))
        PREFETCH(result + outputs + o);
    VECTORISED
    for (long o = 0; o < outputs; o++)
        result[o] = finish(total_of(all, o), &given);
}

KERNEL_OF(1) reduce_lanes(REDUCE_ARGUMENTS)
{
    OPEN_ARGUMENTS;
    const walk_axis kept = p.axes[p.kept.first], reduced = p.axes[p.reduced.first];
    const long width = max(p.kept_ways.value, 1L);
    const long blocks_per_row = (kept.length.value + width - 1) / width;

    lanes all;
    all.p = &p;
    all.input = input;
    all.uses_tickets = can_use_tickets(&p);
    UNROLLED (column, COLUMNS)
        all.step[column] = (width > 1 && column != TARGET ? kept : reduced).stride[column];
    for (long position = 0; position < p.reduced_ways.value; position++) {
        for (long o = 0; o < width; o++)
            all.position[position * width + o] = (uchar)position;
    }

    const long first = get_group_id(0) * p.share;
    for (long job = first; job < min(first + p.share, p.blocks.value * p.chunks.value); job++) {
        count_t block, chunk;
        split_job(&p, job, &block, &chunk);
        const long column = block % blocks_per_row * width;
        const long first_output = block / blocks_per_row * kept.length.value + column;
        const int outputs = (int)min(width, kept.length.value - column);
        offsets at = locate(p.axes, p.kept, first_output);
        all.origin = at;
        all.thresholds = third + p.offset[THIRD] + at.of[THIRD];

        offsets unsettled = at;
        int settled = 0;
        for (; settled < outputs && is_settled(result, &p, unsettled); settled++)
            move_along(&unsettled, kept.stride, 1);
        if (settled == outputs) continue;

        reduce_chunk(&all, outputs, chunk);
        if (p.chunks.value > 1) {
            for (int o = 0; o < outputs; o++)
                partials[chunk * p.kept.count + first_output + o] = total_of(&all, o);
        } else {
            store_results(result, third, &all, at, outputs);
        }
    }
}

// Folds the chunks' states in halves, where they lie, unless their sums would not fit there.
KERNEL_OF(1) reduce_merge(REDUCE_ARGUMENTS)
{
    OPEN_ARGUMENTS;
    const long first = get_group_id(0) * p.share;
    const long outputs = min(p.share, p.kept.count - first);
    const long unfolded = sizeof(merged) > sizeof(state) ? p.reduced.count : 1;
    for (long left = p.reduced.count; left > unfolded; left = (left + 1) / 2) {
        for (long chunk = 0; chunk < left / 2; chunk++) {
            global state *lower = partials + chunk * p.kept.count + first;
            global const state *upper = lower + (left + 1) / 2 * p.kept.count;
            VECTORISED
            for (long o = 0; o < outputs; o++)
                lower[o] = combine(lower[o], upper[o]);
        }
    }
#pragma unroll 1
    for (long o = first; o < first + outputs; o++) {
        merged total = partials[o];
        for (long chunk = 1; chunk < unfolded; chunk++)
            total = merge(total, partials[chunk * p.kept.count + o]);
        store_result(result, third, &p, locate(p.axes, p.kept, o), total);
    }
}
