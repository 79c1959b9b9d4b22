// The first kernel of a pass: a group counts the digits in one chunk.
//
// Takes from C:
//   NAME, GROUP, DEPTH
// From sort/passes_gpu.cl:
//   RADIX, table, digit_of, takes_pass, FIND_ROUTE, LOAD_SPACED

KERNEL_OF(GROUP) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    local uint counts[RADIX + 1], varying; // The last count is of elements past the end.
    if (!p.length) return;

    count_t line = GROUP_INDEX;
    const index_t item = get_local_id(0), chunk = take_digit(&line, p.splitting.chunks);
    const int pass = p.splitting.pass;
    const table t = table_of(tables, &p, line);
    const uint passes = pass ? *t.passes : 1;
    if (!takes_pass(passes, &p)) return;

    counts[item] = 0;
    if (item == 0) varying = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const place from = FIND_ROUTE(&p, line, passes).from;
    const index_t start = chunk * (index_t)p.splitting.chunk_length;
    const index_t end = start + min((index_t)p.splitting.chunk_length, (index_t)p.length - start);
    const element_t first = from.keys[0];
    const key_t first_key = to_key(first, p.order);
    key_t differences = 0;
    for (index_t at = start + item; at < end; at += GROUP * DEPTH) {
        element_t elements[DEPTH];
        const int left = min(end - at, (index_t)(GROUP * DEPTH));
        LOAD_SPACED(elements, from.keys, from.key_step, at, GROUP, left, first)
        UNROLLED (k, DEPTH) {

            const key_t key = to_key(elements[k], p.order);
            differences |= key ^ first_key;
            atomic_inc(&counts[k * GROUP < left ? digit_of(key, pass) : RADIX]);
        }
    }
    if (pass == 0) {
        uint seen = 0;
        for (int later = 0; later < p.splitting.passes; later++)
            seen |= (uint)(digit_of(differences, later) != 0) << later;
        if (seen) atomic_or(&varying, seen);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    t.counts[chunk * RADIX + item] = counts[item];
    if (item == 0) t.chunks_passes[chunk] = varying;
}
