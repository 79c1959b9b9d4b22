// What both shapes of a direct convolution share: the taps that a job meets along its outer axes.
//
// Takes from C:
//   input_t       an element of the signal, the filter or the target
//   number        the type that is computed in
//   NUMBER_CLASS  the CLASS_ of number
//   to_number     makes a number of an input_t

#define CONVOLVE_ARGUMENTS                                                                         \
    global input_t *restrict target, global const input_t *restrict signal,                        \
        global const input_t *restrict filter, convolve_parameters p

typedef struct {
    index_t in_row; // Its number among the jobs of its row.
    offsets at; // Of the row's start, with the first tap that meets the signal on each outer axis.
    index_t taps[SLIDING_AXES];
} convolve_job;

INLINE convolve_job find_job(const convolve_parameters *p, count_t index)
{
    convolve_job job;
    index_t output[SLIDING_AXES];
    UNROLLED (n, SLIDING_AXES)
        output[n] = take_digit(&index, p->sliding[n].jobs);
    job.in_row = output[0];
    job.at = locate(p->axes, p->batch, index);
    UNROLLED (outer, SLIDING_AXES - 1) {
        const sliding_axis *axis = &p->sliding[outer + 1];
        const index_t under_first = output[outer + 1] + (index_t)axis->start;
        const index_t first = max(under_first - (index_t)axis->signal_length + 1, (index_t)0);
        job.taps[outer + 1] = min(under_first + 1, (index_t)axis->taps) - first;
        move_along(&job.at, axis->stride, output[outer + 1]);
        job.at.of[SOURCE] += ((index_t)axis->start - first) * (index_t)axis->stride[SOURCE];
        job.at.of[FILTER] += first * (index_t)axis->tap_stride;
    }
    return job;
}

#define EACH_OUTER_TAP(job, a, b, c)                                                               \
    for (index_t c = 0; c < (job).taps[3]; c++)                                                    \
        for (index_t b = 0; b < (job).taps[2]; b++)                                                \
            for (index_t a = 0; a < (job).taps[1]; a++)

INLINE offsets find_rows(const convolve_parameters *p, offsets at, index_t a, index_t b, index_t c)
{
    const index_t tap[] = {0, a, b, c};
    UNROLLED (outer, SLIDING_AXES - 1) {
        at.of[SOURCE] -= tap[outer + 1] * (index_t)p->sliding[outer + 1].stride[SOURCE];
        at.of[FILTER] += tap[outer + 1] * (index_t)p->sliding[outer + 1].tap_stride;
    }
    return at;
}

INLINE number conjugate_if(number value, bool conjugates)
{
#if NUMBER_CLASS == CLASS_COMPLEX
    value.y = conjugates ? -value.y : value.y;
#endif
    return value;
}

// Conjugating the signal is conjugating both the taps and the totals.
INLINE number to_weight(input_t tap, const convolve_parameters *p)
{
    return conjugate_if(to_number(tap), p->conjugates[0] != p->conjugates[1]);
}
