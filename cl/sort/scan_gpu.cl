// The second kernel of a pass: each count becomes the sum of those in earlier chunks. A group takes
// a strip of a table's columns, and its work-items take segments of those.
//
// Takes from C:
//   NAME, GROUP, DEPTH
// From sort/passes_gpu.cl:
//   RADIX, table, takes_pass, choose_passes

KERNEL_OF(GROUP) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    local count_t sums[GROUP];
    local uint varying;
    if (!p.length) return;

    count_t line = GROUP_INDEX;
    const int item = get_local_id(0), strip = take_digit(&line, p.splitting.strips);
    const table t = table_of(tables, &p, line);
    if (p.splitting.pass && !takes_pass(*t.passes, &p)) return;

    const int chunks = p.splitting.chunks.value, segments = p.splitting.strips.value;
    const int width = RADIX / segments, column = item % width, segment = item / width;
    const int rows = (chunks + segments - 1) / segments;
    const int start = min(segment * rows, chunks), end = min(start + rows, chunks);
    global count_t *counts = t.counts + strip * width + column;

    count_t sum = 0;
    for (int row = start; row < end; row += DEPTH) {
        UNROLLED (k, DEPTH)
            sum += row + k < end ? counts[(row + k) * RADIX] : 0;
    }
    sums[item] = sum;
    if (item == 0) varying = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    count_t before = 0;
    for (int earlier = column; earlier < item; earlier += width)
        before += sums[earlier];
    for (int row = start; row < end; row += DEPTH) {
        count_t own[DEPTH];
        UNROLLED (k, DEPTH)
            own[k] = row + k < end ? counts[(row + k) * RADIX] : 0;
        UNROLLED (k, DEPTH) {
            if (row + k < end) counts[(row + k) * RADIX] = before;
            before += own[k];
        }
    }
    if (segment == segments - 1) t.totals[strip * width + column] = before;

    const bool chooses = p.splitting.pass == 0 && strip == 0;
    uint seen = 0;
    for (int chunk = item; chooses && chunk < chunks; chunk += GROUP)
        seen |= t.chunks_passes[chunk];
    if (seen) atomic_or(&varying, seen);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (chooses && item == 0) *t.passes = choose_passes(varying, &p);
}
