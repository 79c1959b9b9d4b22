// Writes a transformed bundle of lines. Its point k is at order[k] in local memory.

INLINE number find_roots(const bundle *lines, long steps, const fft_parameters *p)
{
    real x[FFT_LANES], y[FFT_LANES];
    const real fraction = 1 / (real)p->period;
    VECTORISED
    for (int lane = 0; lane < FFT_LANES; lane++) {
        const pair w = root_of(lines->start[THIRD][lane] * steps, p->period, fraction);
        x[lane] = w.x;
        y[lane] = w.y;
    }
    return NUMBER(vload8(0, x), vload8(0, y));
}

// Prepares the points for the next sweep of a long line. A root takes long to find, so most are
// products of a few.
INLINE void turn_onwards(local number *points, global const ushort *order, const bundle *lines,
                         int length, const fft_parameters *p)
{
    enum { RUN = 32 };
    number low[RUN];
    low[0] = NUMBER(1, 0);
    for (int known = 1; known < min(length, (int)RUN); known *= 2) {
        const number next = find_roots(lines, known, p);
        for (int k = 0; k < known; k++)
            low[known + k] = multiply(low[k], next);
    }
    for (int first = 0; first < length; first += RUN) {
        const number high = find_roots(lines, first, p);
        for (int k = first; k < min(first + RUN, length); k++)
            points[order[k]] = multiply(points[order[k]], multiply(high, low[k - first]));
    }
}

INLINE void weigh_target(local number *points, global const ushort *order,
                         global const pair *weights, const bundle *lines, int length,
                         const fft_end *end)
{
    for (long k = 0; end->is_weighed && k < length; k++)
        points[order[k]] =
            multiply(points[order[k]], gather(weights + k * end->index_step, lines->start[THIRD]));
}

// The results in their order, as they are to be written.
typedef struct {
    local const number *points;
    global const ushort *order;
    pair scales;
} results;

INLINE number result_at(const results *all, long k)
{
    const number value = all->points[all->order[k]];
    return NUMBER(value.x * all->scales.x, value.y * all->scales.y);
}

// It serves any layout, and points that some lines lack.
INLINE void store_singly(global real *target, const results *all, const bundle *lines, int from,
                         int to, const fft_end *end)
{
    for (long k = from; k < to; k++) {
        real parts[2 * FFT_LANES];
        vstore16(join_pairs(result_at(all, k)), 0, parts);
        for (int lane = 0; lane < FFT_LANES; lane++) {
            const long index = lines->start[THIRD][lane] + k * end->index_step;
            const long place = lines->start[TARGET][lane] + k * end->stride;
            if (index < end->first || index >= end->end) continue;
            if (end->is_real)
                target[place] = parts[2 * lane];
            else
                ((global pair *)target)[place] = vload2(lane, parts);
        }
    }
}

// Both return the first point that they leave.
INLINE int store_reals(global real *target, const results *all, const bundle *lines, int from,
                       int to, long stride)
{
    const long *start = lines->start[TARGET];
    long k = from;
    for (; lines->adjoins[TARGET] && k < to; k++)
        vstore8(result_at(all, k).x, 0, target + start[0] + k * stride);
    for (; stride == 1 && k + FFT_LANES <= to; k += FFT_LANES) {
        lanes rows[FFT_LANES];
        UNROLLED (j, FFT_LANES)
            rows[j] = result_at(all, k + j).x;
        transpose_lanes(rows);
        UNROLLED (lane, FFT_LANES)
            vstore8(rows[lane], 0, target + start[lane] + k);
    }
    return k;
}

// It streams only whole cache lines.
INLINE void write_pairs(global pair *to, pair_of_each pairs, bool streams)
{
    if (streams && (size_t)to % sizeof pairs == 0)
        STREAM(pairs, (global pair_of_each *)to);
    else
        vstore16(pairs, 0, (global real *)to);
}

INLINE int store_pairs(global pair *target, const results *all, const bundle *lines, int from,
                       int to, long stride, bool streams)
{
    const long *start = lines->start[TARGET];
    long k = from;
    for (; lines->adjoins[TARGET] && k < to; k++) {
        if (!streams) PREFETCH(target + start[0] + (k + BAND) * stride + FFT_LANES - 1);
        write_pairs(target + start[0] + k * stride, join_pairs(result_at(all, k)), streams);
    }
    for (; stride == 1 && k + 8 <= to; k += 8) {
        four_pairs rows[2][FFT_LANES];
        UNROLLED (part, 2) {
            UNROLLED (j, 4) {
                const number value = result_at(all, k + 4 * part + j);
                rows[part][2 * j] = value.x;
                rows[part][2 * j + 1] = value.y;
            }
            transpose_lanes(rows[part]);
        }
        UNROLLED (lane, FFT_LANES)
            write_pairs(target + start[lane] + k, (pair_of_each)(rows[0][lane], rows[1][lane]),
                        streams);
    }
    return k;
}

INLINE void store_points(global real *target, const results *all, const bundle *lines, int from,
                         int to, const fft_parameters *p)
{
    const fft_end *end = &p->target;
    const long step = end->index_step;
    const int first_of_any = max(from, count_below(end->first, lines->most_index, step, to));
    const int end_of_any = count_below(end->end, lines->least_index, step, to);
    const int first = max(from, count_below(end->first, lines->least_index, step, to));
    const int last = count_below(end->end, lines->most_index, step, to);
    const int rest = end->is_real ? store_reals(target, all, lines, first, last, end->stride)
                                  : store_pairs((global pair *)target, all, lines, first, last,
                                                end->stride, p->streaming);
    for (int edge = 0; edge < 2; edge++)
        store_singly(target, all, lines, edge ? rest : first_of_any, edge ? end_of_any : first,
                     end);
}
