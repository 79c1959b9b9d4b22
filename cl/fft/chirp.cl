// Writes the two tables of Bluestein's method, in place of a target and a source. The chirp has
// exp(-pi i * n^2 / length) at each n below the length. The filter has its conjugate, both at n and
// at padded - n. Each is zero elsewhere.
//
// Takes from C:
//   NAME   the kernel's name
//   GROUP  work-items in a group

KERNEL_OF(GROUP) NAME(FFT_BUFFERS, chirp_parameters p)
{
    global pair *chirp = (global pair *)target, *filter = (global pair *)source;
    const long first = ((long)GROUP_INDEX * GROUP + (long)get_local_id(0)) * p.share;
    for (long index = first; index < min(first + p.share, p.padded); index++) {
        const long n = min(index, p.padded - index), period = 2 * p.length;
        pair w = 0;
        if (n < p.length) w = root_of((ulong)n * n % period, period, 1 / (real)period);
        chirp[index] = index == n ? w : 0;
        filter[index] = (pair)(w.x, -w.y);
    }
}
