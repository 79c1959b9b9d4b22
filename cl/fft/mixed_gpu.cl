// Template: NAME is a sweep of lines of any length that fits. It reads a tile of them into local
// memory, runs the passes there, and writes the tile out.
//
// Takes from C:
//   NAME           the kernel's name
//   GROUP          work-items in a group
//   DEPTH          the most points that a work-item reads and writes
//   VOLUME         places in each copy of the tile
//   IS_POWER       0 if this template makes the kernel
//   FIXED_LENGTH   the length of a line, or 0 if the parameters give it. Then also:
//   FIXED_RADICES, FIXED_PASSES, FIXED_LINES, FIXED_PITCH  the parameters that follow from it
#if !IS_POWER

KERNEL_OF(GROUP) NAME(FFT_BUFFERS, fft_parameters p)
{
    local number tiles[2 * VOLUME];
    if (!p.length) return;
    const int length = FIXED_LENGTH ? FIXED_LENGTH : p.length;
#if FIXED_LENGTH
    const int tile_lines = FIXED_LINES, ways = GROUP / FIXED_LINES, pitch = FIXED_PITCH;
#else
    const int tile_lines = (int)p.tile_lines.value, ways = (int)p.ways.value, pitch = p.pitch;
#endif

    number v[DEPTH];
    seat own = take_seat(&p, p.source.is_across, tile_lines, ways);
    OF_KERNEL(load)(v, source, source_weights, &own, ways, &p);
    UNROLLED (q, DEPTH) {
        if (q < own.points) tiles[own.line * pitch + own.first + q * ways] = v[q];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int lines =
        (int)min((count_t)p.lines.count - GROUP_INDEX * tile_lines, (count_t)tile_lines);
    fft_pass pass = {lines, pitch, .radix = 1, .done = 1, .blocks = length, .to_block = 1};
    int now = 0;
#if FIXED_LENGTH
    UNROLLED (n, FIXED_PASSES) {
        const ulong radices = (ulong)FIXED_RADICES >> n * RADIX_BITS;
#else
    for (ulong radices = p.radices; radices; radices >>= RADIX_BITS) {
#endif
        begin_pass(&pass, first_radix(radices), FIXED_LENGTH);
        run_pass(&pass, tiles + (VOLUME - now), tiles + now, roots, GROUP);
        now = VOLUME - now;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    own = take_seat(&p, p.target.is_across, tile_lines, ways);
    UNROLLED (q, DEPTH)
        v[q] = q < own.points ? tiles[now + own.line * pitch + own.first + q * ways] : 0;
    OF_KERNEL(store)(v, target, target_weights, &own, ways, &p);
}

#endif
