// A work-item sums DEPTH outputs of a row, which share each tap. They lie evenly apart, so that
// neighbouring work-items read neighbouring elements.
//
// Takes from C:
//   GROUP     work-items in a group
//   DEPTH     outputs of a work-item
//   input_t   an element of the signal, the filter or the target
//   number    the type that is computed in
//   to_number, to_input  convert between those

// `signal` is the row's first element, and `first` the one under the first output's first tap.
// Loads have no conditions, so that all are in flight at once.
INLINE void add_row(number *totals, global const input_t *signal, global const input_t *filter,
                    index_t first, const convolve_parameters *p)
{
    const sliding_axis *row = &p->sliding[0];
    const index_t apart = (index_t)row->jobs.value, stride = (index_t)row->stride[SOURCE];
    const index_t taps = (index_t)row->taps, last = (index_t)row->signal_length - 1;
    if (stride == 1 && first >= taps - 1 && first + (DEPTH - 1) * apart <= last) {
        global const input_t *under[DEPTH];
        UNROLLED (k, DEPTH)
            under[k] = START_AT(input_t, signal, first + k * apart);
#pragma unroll 4
        for (index_t tap = 0; tap < taps; tap++) {
            const number weight = to_weight(filter[tap * (index_t)row->tap_stride], p);
            UNROLLED (k, DEPTH)
                totals[k] = add(totals[k], multiply(weight, to_number(*under[k]--)));
        }
        return;
    }
    for (index_t tap = 0; tap < taps; tap++) {
        const number weight = to_weight(filter[tap * (index_t)row->tap_stride], p);
        UNROLLED (k, DEPTH) {
            const index_t under = first + k * apart - tap, nearest = clamp(under, (index_t)0, last);
            const number sum =
                add(totals[k], multiply(weight, to_number(signal[nearest * stride])));
            totals[k] = under == nearest ? sum : totals[k];
        }
    }
}

KERNEL_OF(GROUP) convolve(CONVOLVE_ARGUMENTS)
{
    const count_t index = GROUP_INDEX * GROUP + (count_t)get_local_id(0);
    if (index >= (count_t)p.jobs) return;
    const convolve_job job = find_job(&p, index);
    const sliding_axis *row = &p.sliding[0];
    signal = START_AT(input_t, signal, p.offset[SOURCE]);
    filter = START_AT(input_t, filter, p.offset[FILTER] + job.in_row * row->stride[FILTER]);

    number totals[DEPTH];
    UNROLLED (k, DEPTH)
        totals[k] = 0;
    EACH_OUTER_TAP(job, a, b, c)
    {
        const offsets at = find_rows(&p, job.at, a, b, c);
        add_row(totals, signal + at.of[SOURCE], filter + at.of[FILTER],
                job.in_row + (index_t)row->start, &p);
    }

    target = START_AT(input_t, target, p.offset[TARGET] + job.at.of[TARGET]);
    UNROLLED (k, DEPTH) {
        const index_t output = job.in_row + k * (index_t)row->jobs.value;
        if (output < (index_t)p.row_length)
            target[output * (index_t)row->stride[TARGET]] =
                to_input(conjugate_if(totals[k], p.conjugates[0]));
    }
}
