// The kernel for lines that fit in the cache, and are too long or too few for a network.
//
// Takes from C:
//   NAME
// From sort/runs_cpu.cl:
//   bench, sort_run

KERNEL_OF(1) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    const bench b = lay_out_bench(workspace + item * p.work_bytes, p.room);
    for (long line = item * p.share; line < end; line++) {
        const offsets at = locate(p.axes, p.lines, line);
        const place from = source_place(source, &p, at), to = home_place(sorted, indices, &p, at);
        sort_run(b, &from, &to, 0, p.length, &p);
    }
}
