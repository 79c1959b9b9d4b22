// Template: NAME is a sweep of lines whose length is a power of two, by Stockham's passes. The
// points stay in registers, DEPTH in each work-item, and are exchanged through local memory between
// passes. Every pass reads the same points of a line, so only the last, whose radix may be smaller,
// has cases.
//
// Takes from C:
//   NAME      the kernel's name
//   GROUP     work-items in a group
//   DEPTH     16: the points that a work-item holds, and the radix of all passes but the last
//   IS_POWER  1 if this template makes the kernel
//   FIXED_LENGTH  the length of a line, or 0 if the parameters give it
#if IS_POWER

// A gap after each DEPTH points puts those that a pass writes at once in different banks.
#undef SPACED
#define SPACED(point) ((point) + (uint)(point) / DEPTH)

#undef LAST_PASS
#define LAST_PASS(R)                                                                               \
    case R:                                                                                        \
        UNROLLED (b, DEPTH / R) {                                                                  \
            number points[R];                                                                      \
            UNROLLED (t, R)                                                                        \
                points[t] = v[b + DEPTH / R * t];                                                  \
            dft##R(points);                                                                        \
            UNROLLED (k, R)                                                                        \
                v[b + DEPTH / R * k] = points[k];                                                  \
        }                                                                                          \
        break

KERNEL_OF(GROUP) NAME(FFT_BUFFERS, fft_parameters p)
{
    local number tile[GROUP * (DEPTH + 1) + GROUP / 2];
    if (!p.length) return;
    const int length = FIXED_LENGTH ? FIXED_LENGTH : p.length;

    const int ways = length / DEPTH,
              tile_lines = FIXED_LENGTH ? GROUP / ways : (int)p.tile_lines.value;
    number v[DEPTH];
    seat own = take_seat(&p, p.source.is_across, tile_lines, ways);
    OF_KERNEL(load)(v, source, source_weights, &own, ways, &p);

    int rest = length;
    for (int done = 1; rest > DEPTH; done *= DEPTH, rest = (uint)rest / DEPTH) {
        const int kept = own.first & (done - 1), steps = own.first - kept;
        const powers w = look_up_powers(roots, steps, DEPTH);
        dft16(v);
        UNROLLED (k, DEPTH - 1)
            v[k + 1] = multiply(v[k + 1], power_of(&w, k + 1));

        barrier(CLK_LOCAL_MEM_FENCE);
        local number *to = tile + own.line * p.pitch + SPACED(kept + DEPTH * steps);
        UNROLLED (k, DEPTH)
            to[k * SPACED(done)] = v[k];
        if (done == 1 && p.source.is_across != p.target.is_across)
            own = take_seat(&p, p.target.is_across, tile_lines, ways);
        barrier(CLK_LOCAL_MEM_FENCE);
        local const number *from = tile + own.line * p.pitch + SPACED(own.first);
        // This is `ways`, but the compiler would keep all its multiples in registers.
        const int apart = (uint)(rest * done) / DEPTH;
        UNROLLED (q, DEPTH)
            v[q] = from[SPACED(q * apart)];
    }
    switch (rest) {
        LAST_PASS(2);
        LAST_PASS(4);
        LAST_PASS(8);
        LAST_PASS(16);
    }
    OF_KERNEL(store)(v, target, target_weights, &own, ways, &p);
}

#endif
