// Reads a bundle of lines into local memory.

// For a point that some lines lack, or have only as a mirror image.
INLINE pair read_rare(global const real *source, long place, long index, const fft_parameters *p)
{
    const long whole = p->mirrored_length, image = whole ? min(index, whole - index) : index;
    if (image >= p->source.end || (whole && index >= whole)) return 0;
    if (p->source.is_real) return (pair)(source[place], 0);
    const pair value = ((global const pair *)source)[place + (image - index) * p->index_stride];
    if (whole && (index == 0 || 2 * index == whole)) return (pair)(value.x, 0);
    return image == index ? value : (pair)(value.x, -value.y);
}

INLINE void load_rare(local number *points, global const real *source, const bundle *lines,
                      int from, int to, const fft_parameters *p)
{
    const long last = p->mirrored_length ? p->mirrored_length : p->source.end;
    for (long k = from; k < to; k++) {
        const long index = k * p->source.index_step;
        points[k] = NUMBER(0, 0);
        for (int lane = 0; lane < FFT_LANES && lines->least_index + index < last; lane++) {
            const pair value = read_rare(source, lines->start[SOURCE][lane] + k * p->source.stride,
                                         lines->start[THIRD][lane] + index, p);
            ((local real *)&points[k].x)[lane] = value.x;
            ((local real *)&points[k].y)[lane] = value.y;
        }
    }
}

INLINE void load_reals(local number *points, global const real *source, const bundle *lines,
                       int from, int to, long stride)
{
    const long *start = lines->start[SOURCE];
    long k = from;
    for (; stride == 1 && k + FFT_LANES <= to; k += FFT_LANES) {
        lanes rows[FFT_LANES];
        UNROLLED (lane, FFT_LANES)
            rows[lane] = vload8(0, source + start[lane] + k);
        transpose_lanes(rows);
        UNROLLED (j, FFT_LANES)
            points[k + j] = NUMBER(rows[j], 0);
    }
#define REAL_AT(lane) source[start[lane] + k * stride]
    for (; k < to; k++)
        points[k] = NUMBER((lanes)(EACH_LANE(REAL_AT)), 0);
}

INLINE void load_pairs(local number *points, global const pair *source, const bundle *lines,
                       int from, int to, long stride)
{
    const long *start = lines->start[SOURCE];
    long k = from;
    for (; lines->adjoins[SOURCE] && k < to; k++) {
        PREFETCH(source + start[0] + (k + BAND) * stride + FFT_LANES - 1);
        points[k] = split_pairs(vload16(0, (global const real *)(source + start[0] + k * stride)));
    }
    for (; stride == 1 && k + 4 <= to; k += 4) {
        four_pairs rows[FFT_LANES];
        UNROLLED (lane, FFT_LANES)
            rows[lane] = vload8(0, (global const real *)(source + start[lane] + k));
        transpose_lanes(rows);
        UNROLLED (j, 4)
            points[k + j] = NUMBER(rows[2 * j], rows[2 * j + 1]);
    }
    for (; k < to; k++)
        points[k] = gather(source + k * stride, start);
}

INLINE void load_points(local number *points, global const real *source, const bundle *lines,
                        int from, int to, const fft_parameters *p)
{
    const long whole = p->mirrored_length;
    const long end = whole ? min(p->source.end, (whole + 1) / 2) : p->source.end;
    const int usual =
        clamp(count_below(end, lines->most_index, p->source.index_step, to), from, to);
    if (p->source.is_real)
        load_reals(points, source, lines, from, usual, p->source.stride);
    else
        load_pairs(points, (global const pair *)source, lines, from, usual, p->source.stride);
    load_rare(points, source, lines, usual, to, p);
    for (int lane = 0; whole && from == 0 && lane < FFT_LANES; lane++) {
        if (lines->start[THIRD][lane] == 0) ((local real *)&points[0].y)[lane] = 0;
    }
}

INLINE void weigh_source(local number *points, global const pair *weights, const bundle *lines,
                         int length, const fft_end *end)
{
    for (long k = 0; end->conjugates && k < length; k++)
        points[k].y = -points[k].y;
    for (long k = 0; end->is_weighed && k < length; k++)
        points[k] = multiply(points[k], gather(weights + k * end->index_step, lines->start[THIRD]));
}
