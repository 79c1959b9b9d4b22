// Template: NAME is a CPU's sweep. A job is a few bundles of lines, which are read into local
// memory, transformed there, and written out.
//
// Takes from C:
//   NAME           the kernel's name
//   VOLUME         numbers that local memory holds
//   FIXED_LENGTH   the length of a line, or 0 if the parameters give it
//   FIXED_RADICES  then its radices

KERNEL_OF(1) NAME(FFT_BUFFERS, fft_parameters p)
{
    local number tile[VOLUME] __attribute__((aligned(LINE_BYTES)));
    const int length = FIXED_LENGTH ? FIXED_LENGTH : p.length;
    global const ushort *order = (global const ushort *)(roots + length);
    const real scale = REAL_OF(p.scale);

    const long job_lines = p.tile_lines.value, first = get_global_id(0) * p.share * job_lines;
    for (long line = first; line < min(first + p.share * job_lines, p.lines.count);
         line += job_lines) {
        const int count = (min(job_lines, p.lines.count - line) + FFT_LANES - 1) / FFT_LANES;
        bundle bundles[MOST_BUNDLES];
        for (int b = 0; b < count; b++)
            find_bundle(&bundles[b], line + b * FFT_LANES, &p);

        const int read_band = p.source.is_across ? BAND : length;
        for (int k = 0; k < length; k += read_band) {
            for (int b = 0; b < count; b++)
                load_points(tile + b * p.pitch, source, &bundles[b], k, min(k + read_band, length),
                            &p);
        }
        for (int b = 0; b < count; b++) {
            local number *points = tile + b * p.pitch;
            weigh_source(points, source_weights, &bundles[b], length, &p.source);
            transform_bundle(points, length, FIXED_LENGTH ? FIXED_RADICES : p.radices, roots);
            if (p.period) turn_onwards(points, order, &bundles[b], length, &p);
            weigh_target(points, order, target_weights, &bundles[b], length, &p.target);
        }
        const int write_band = p.target.is_across ? BAND : length;
        for (int k = 0; k < length; k += write_band) {
            for (int b = 0; b < count; b++) {
                const results all = {tile + b * p.pitch, order,
                                     (pair)(scale, p.target.conjugates ? -scale : scale)};
                store_points(target, &all, &bundles[b], k, min(k + write_band, length), &p);
            }
        }
    }
}
