// Template: a few work-items sum one chunk of one output's terms. It serves vectors and tiny
// matrices. If it MERGES, the terms are the totals of an earlier pass's chunks.
//
// Takes from C:
//   NAME               the kernel's name
//   GROUP              work-items in a group
//   DEPTH              terms that a work-item has in flight
//   MERGES             1 if the kernel adds up the chunks of an earlier pass
//   number             the type that is computed in
// From matmul/matmul.cl:
//   PRODUCT_ARGUMENTS  the kernel's arguments
//   START_OPERANDS     moves each buffer's pointer to its first element
//   PLUS               adds two numbers

KERNEL_OF(GROUP) NAME(PRODUCT_ARGUMENTS)
{
    local number totals[GROUP];

    START_OPERANDS();
    const int item = (int)get_local_id(0);
    count_t job = (count_t)item;
    const index_t way = take_digit(&job, p.ways), ways = (index_t)p.ways.value;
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
    index_t term = first + way;
    for (; term + (DEPTH - 1) * ways < end; term += DEPTH * ways) {
        number part = 0;
        UNROLLED (k, DEPTH)
            part = TERM(part, term + k * ways);
        total = PLUS(total, part);
    }
    // A test around each load would keep them from being issued together.
    for (; term < end; term += DEPTH / 2 * ways) {
        UNROLLED (k, DEPTH / 2) {
            const number next = TERM(total, min(term + k * ways, end - 1));
            total = term + k * ways < end ? next : total;
        }
    }

    totals[item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (way > 0 || !has_job) return;

    for (int other = 1; other < ways; other++)
        total = PLUS(total, totals[item + other]);
    if (p.chunks.value > 1)
        partials[job] = total;
    else
        store_result(&target[at.of[TARGET]], total, p.scale);
}
