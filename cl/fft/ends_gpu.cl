// Template: a work-item reads its DEPTH points of a line, and writes as many.
//
// Takes from C:
//   NAME          the kernel's name
//   DEPTH         points that a work-item holds

// Loads have no conditions, so that all are in flight at once. A missing point reads the last one.
INLINE void OF_KERNEL(load_plainly)(number *v, global const real *source, long start, int count,
                                    int ways, const fft_parameters *p)
{
    const index_t step = ways * (index_t)p->source.stride;
    if (p->source.is_real) {
        source = START_AT(real, source, start);
        UNROLLED (q, DEPTH)
            v[q] = NUMBER(source[min(q, count - 1) * step], 0);
    } else {
        global const pair *from = START_AT(pair, source, start);
        UNROLLED (q, DEPTH)
            v[q] = from[min(q, count - 1) * step];
    }
}

// Past its middle, a real line's spectrum is the conjugate of what came before. Its first and
// middle points are real, whatever the source holds. Returns a bit for each point that is not
// padding.
INLINE uint OF_KERNEL(load_mirrored)(number *v, global const real *source, long start,
                                     const index_range *indices, const fft_parameters *p)
{
    const index_t whole = (index_t)p->mirrored_length, last = (index_t)p->source.end - 1;
    global const pair *line = START_AT(pair, source, start - indices->first * p->index_stride);
    UNROLLED (q, DEPTH) {
        const index_t index = indices->first + q * indices->step;
        v[q] = line[clamp(min(index, whole - index), (index_t)0, last) * (index_t)p->index_stride];
    }
    const int middle = count_below(indices, (whole + 1) / 2, DEPTH);
    const int real_point = 2 * (indices->first + middle * indices->step) == whole ? middle : -1;
    UNROLLED (q, DEPTH)
        v[q].y = q == real_point ? 0 : q < middle ? v[q].y : -v[q].y;
    if (indices->first == 0) v[0].y = 0;

    const int resumes = count_below(indices, whole - last, DEPTH),
              ends = count_below(indices, whole, DEPTH);
    return ((1U << indices->count) - 1 | -(1U << resumes)) & ((1U << ends) - 1);
}

INLINE void OF_KERNEL(weigh)(number *v, global const pair *weights, const index_range *indices,
                             int points)
{
    UNROLLED (q, DEPTH)
        v[q] = multiply(v[q], weights[indices->first + min(q, points - 1) * indices->step]);
}

INLINE void OF_KERNEL(load)(number *v, global const real *source, global const pair *weights,
                            const seat *own, int ways, const fft_parameters *p)
{
    const index_range indices = find_indices(&p->source, own, ways);
    const long start =
        p->offset[SOURCE] + (own->at.of[SOURCE] + own->first * (index_t)p->source.stride);
    uint present = (1U << indices.count) - 1;
    if (p->mirrored_length && p->source.end && own->points)
        present = OF_KERNEL(load_mirrored)(v, source, start, &indices, p);
    else if (present)
        OF_KERNEL(load_plainly)(v, source, start, indices.count, ways, p);
    if (~present & ((1U << own->points) - 1) || !present) {
        UNROLLED (q, DEPTH)
            v[q] = present >> q & 1 ? v[q] : 0;
    }
    if (p->source.conjugates) {
        UNROLLED (q, DEPTH)
            v[q].y = -v[q].y;
    }
    if (p->source.is_weighed && own->points) OF_KERNEL(weigh)(v, weights, &indices, own->points);
}

// Prepares the points for the next sweep of a long line.
INLINE void OF_KERNEL(turn_onwards)(number *v, const seat *own, int ways, const fft_parameters *p)
{
    const count_t period = (count_t)p->period, line = own->at.of[THIRD], step = line * ways;
    const real fraction = 1 / (real)period;
    const pair base = root_of(line * own->first, period, fraction);
    powers w;
    w.first = root_of(step, period, fraction);
    w.fourth = root_of(4 * step, period, fraction);
    UNROLLED (q, DEPTH)
        v[q] = multiply(v[q], q ? multiply(base, power_of(&w, q)) : base);
}

INLINE void OF_KERNEL(store)(number *v, global real *target, global const pair *weights,
                             const seat *own, int ways, const fft_parameters *p)
{
    const index_range indices = find_indices(&p->target, own, ways);
    if (p->period) OF_KERNEL(turn_onwards)(v, own, ways, p);
    if (p->target.is_weighed && own->points) OF_KERNEL(weigh)(v, weights, &indices, own->points);

    const real scale = REAL_OF(p->scale);
    const index_t step = ways * (index_t)p->target.stride;
    const long start =
        p->offset[TARGET] + (own->at.of[TARGET] + own->first * (index_t)p->target.stride);
    const uint kept = (1U << indices.count) - (1U << indices.skip);
    if (p->target.is_real) {
        target = START_AT(real, target, start);
        UNROLLED (q, DEPTH) {
            if (kept >> q & 1) target[q * step] = v[q].x * scale;
        }
        return;
    }
    global pair *to = START_AT(pair, target, start);
    const pair scales = (pair)(scale, p->target.conjugates ? -scale : scale);
    UNROLLED (q, DEPTH) {
        if (kept >> q & 1) to[q * step] = v[q] * scales;
    }
}
