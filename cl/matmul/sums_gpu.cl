// Template: a few lanes sum one chunk of one output's terms. It serves vectors and tiny matrices.
// If it MERGES, the terms are the totals of an earlier launch's chunks.

KERNEL_OF(GROUP) NAME(PRODUCT_ARGUMENTS)
{
    local number totals[GROUP];

    START_OPERANDS();
    const int item = (int)get_local_id(0);
    count_t job = (count_t)item;
    const index_t lane = take_digit(&job, p.lanes), lanes = (index_t)p.lanes.value;
    job += GROUP_INDEX * (count_t)p.share;
    const bool has_job = job < (count_t)p.jobs;

    count_t chunk = job;
    const count_t output = take_digit(&chunk, p.output_count);
    const offsets at = locate(p.axes, p.outputs, output);
    const index_t first = (index_t)(chunk * p.chunk_length);
    const index_t end = has_job ? first + (index_t)min(p.chunk_length, p.depth - first) : first;

#undef TERM
#if MERGES
#define TERM(sum, term) PLUS(sum, partials[(term) * (index_t)p.outputs.count + output])
#else
#define TERM(sum, term)                                                                            \
    add_product(                                                                                   \
        sum,                                                                                       \
        to_factor(left[at.of[LEFT] + (term) * (index_t)p.term_stride[LEFT]], p.conjugates_left),   \
        to_factor(right[at.of[RIGHT] + (term) * (index_t)p.term_stride[RIGHT]],                    \
                  p.conjugates_right))
#endif

    number total = 0;
    index_t term = first + lane;
    for (; term + (DEPTH - 1) * lanes < end; term += DEPTH * lanes) {
        number part = 0;
        UNROLLED (k, DEPTH)
            part = TERM(part, term + k * lanes);
        total = PLUS(total, part);
    }
    // A test around each load would keep them from being issued together.
    for (; term < end; term += DEPTH / 2 * lanes) {
        UNROLLED (k, DEPTH / 2) {
            const number next = TERM(total, min(term + k * lanes, end - 1));
            total = term + k * lanes < end ? next : total;
        }
    }

    totals[item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane > 0 || !has_job) return;

    for (int other = 1; other < lanes; other++)
        total = PLUS(total, totals[item + other]);
    if (p.chunks.value > 1)
        partials[job] = total;
    else
        store_result(&target[at.of[TARGET]], total, p.scale);
}
