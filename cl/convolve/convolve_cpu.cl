// A job is a run of a row's outputs, whose totals stay in the first-level cache while each tap adds
// to them.
//
// Takes from C:
//   VOLUME    outputs of a job
//   input_t   an element of the signal, the filter or the target
//   number    the type that is computed in
//   to_number, to_input  convert between those

INLINE void add_tap(number *totals, int first, int end, number weight, global const input_t *signal,
                    long stride)
{
    if (stride == 1) {
        VECTORISED
        for (long k = first; k < end; k++)
            totals[k] = add(totals[k], multiply(weight, to_number(signal[k])));
        return;
    }
    for (long k = first; k < end; k++)
        totals[k] = add(totals[k], multiply(weight, to_number(signal[k * stride])));
}

KERNEL_OF(1) convolve(CONVOLVE_ARGUMENTS)
{
    const sliding_axis *row = &p.sliding[0];
    const long first_job = get_global_id(0) * p.share, stride = row->stride[SOURCE];
    for (long index = first_job; index < min(first_job + p.share, p.jobs); index++) {
        const convolve_job job = find_job(&p, index);
        const long run = row->stride[FILTER] ? 1 : VOLUME, first = job.in_row * run;
        const long count = min(run, p.row_length - first), under_first = first + row->start;
        number totals[VOLUME];
        for (int k = 0; k < count; k++)
            totals[k] = 0;

        EACH_OUTER_TAP(job, a, b, c)
        {
            const offsets at = find_rows(&p, job.at, a, b, c);
            global const input_t *taps =
                filter + (p.offset[FILTER] + at.of[FILTER] + first * row->stride[FILTER]);
            const long end = min(row->taps, under_first + count);
            for (long tap = max(under_first - row->signal_length + 1, 0L); tap < end; tap++) {
                const long under = under_first - tap;
                add_tap(totals, max(-under, 0L), min(count, row->signal_length - under),
                        to_weight(taps[tap * row->tap_stride], &p),
                        signal + (p.offset[SOURCE] + at.of[SOURCE] + under * stride), stride);
            }
        }
        global input_t *outputs =
            target + (p.offset[TARGET] + job.at.of[TARGET] + first * row->stride[TARGET]);
        for (long k = 0; k < count; k++)
            outputs[k * row->stride[TARGET]] = to_input(conjugate_if(totals[k], p.conjugates[0]));
    }
}
