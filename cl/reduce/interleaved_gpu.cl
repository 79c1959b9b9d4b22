// Reduces outputs whose elements take turns along one run, as the channels of an image do. A
// work-group reads a piece of the run in aligned vectors. The work-items that read are a multiple
// of the channels, so each element of a work-item's vectors is always of the same channel.
//
// `kept_ways` counts the channels, and `row_length` the run's elements. The first reduced axis
// counts its pieces, and each step of the reduced walk is a chunk.
//
// Takes from C:
//   NAME              the kernel's name
//   GROUP             work-items in a group
//   PACK              elements in one access
//   DEPTH             accesses that a work-item has in flight
//   input_t           an element of the input
// From reduce/input.cl:
//   source            where the elements come from
//   REDUCE_ARGUMENTS  the kernel's arguments, among them `partials` and `p`
//   OPEN_ARGUMENTS    declares `input`, `result` and `third`
// From reduce/operators.cl:
//   state             a partial result

typedef union {
    uint word[4];
    input_t at[PACK];
} input_vector;

INLINE void load_input_vector(input_vector *vector, source first)
{
    const uint4 bits = *(global const uint4 *)first;
    vector->word[0] = bits.x;
    vector->word[1] = bits.y;
    vector->word[2] = bits.z;
    vector->word[3] = bits.w;
}

INLINE void add_vectors(state *total, source first, index_t step, const reduce_parameters *p)
{
    input_vector loaded[DEPTH];
    UNROLLED (d, DEPTH)
        load_input_vector(&loaded[d], first + d * step);
    UNROLLED (k, PACK) {
        state lifted[DEPTH];
        UNROLLED (d, DEPTH)
            lifted[d] = lift(loaded[d].at[k], 0, 0, &p->arguments);
        total[k] = combine(total[k], combine_tree(lifted, DEPTH));
    }
}

// Only its elements from `start` to `end` are the run's.
INLINE void add_ragged_vector(state *total, source first, index_t start, index_t end,
                              const reduce_parameters *p)
{
    input_vector loaded;
    load_input_vector(&loaded, first);
    UNROLLED (k, PACK) {
        if (k >= start && k < end)
            total[k] = combine(total[k], lift(loaded.at[k], 0, 0, &p->arguments));
    }
}

KERNEL_OF(GROUP) NAME(REDUCE_ARGUMENTS)
{
    local state cells[PACK][GROUP + 2], shared[1][GROUP];
    OPEN_ARGUMENTS;

    const uint item = get_local_id(0), channels = p.kept_ways.value, ways = p.reduced_ways.value;
    const uint readers = channels * ways;
    count_t block, chunk;
    split_job(&p, GROUP_INDEX, &block, &chunk);
    LOOK_UP(walk_axis, pieces, p.axes, LENGTH_OF(p.axes), p.reduced.first);
    count_t outer = chunk;
    const index_t piece_start = take_digit(&outer, pieces->length) * (index_t)p.chunk_length;
    const source run = input + (locate(p.axes, p.kept, block * channels).of[SOURCE] +
                                locate(p.axes, p.reduced, chunk).of[SOURCE]);
    const int skew = (size_t)run / sizeof(input_t) % PACK;
    const index_t end = min(piece_start + (index_t)p.chunk_length, (index_t)p.row_length + skew);

    state total[PACK];
    UNROLLED (k, PACK)
        total[k] = identity();
    const index_t step = readers * PACK;
    index_t first = item < readers ? piece_start + item * PACK : end;
#pragma unroll 1
    while (first < end) {
        const bool is_whole = first >= skew && first + (DEPTH - 1) * step + PACK <= end;
        if (is_whole)
            add_vectors(total, run - skew + first, step, &p);
        else
            add_ragged_vector(total, run - skew + first, skew - first, end - first, &p);
        first += is_whole ? DEPTH * step : step;
    }

    // The totals lie as one round's vectors do. Each work-item takes some of a single channel's.
    UNROLLED (k, PACK)
        cells[k][item] = total[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (k, PACK) {
        const uint cell = item + k * readers;
        total[k] = cells[cell % PACK][cell / PACK];
    }
    total[0] = combine_tree(total, PACK);
    count_t way = item;
    take_digit(&way, p.kept_ways);
    OF_KERNEL(fold)(total, shared, way, ways, channels);

    if (item >= channels) return;
    count_t turns = item + channels * PACK - skew;
    const count_t output = block * channels + take_digit(&turns, p.kept_ways);
    if (p.chunks.value > 1)
        partials[chunk * p.kept.count + output] = total[0];
    else
        store_result(result, third, &p, locate(p.axes, p.kept, output), total[0]);
}
