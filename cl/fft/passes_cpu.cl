// Transforms a bundle of lines in place, by decimation in frequency. A pass splits each block of
// `span` points into `radix` shorter ones. The results end up in an order that a table gives.

// Blocks up to this long stay in the first-level cache for all their passes.
enum { LEAF_POINTS = 16384 / sizeof(number) };

typedef struct {
    int extent, span;
    int root_step; // Through the table, for a line's length over the span.
} fft_pass;

// A prime that has no butterfly. ODD_BUTTERFLY explains the sums.
INLINE void run_prime_pass(local number *points, fft_pass pass, int radix, global const pair *roots)
{
    const int apart = pass.span / radix;
    for (local number *block = points; block < points + pass.extent; block += pass.span) {
        for (int i = 0; i < apart; i++) {
            number sums[1 << (RADIX_BITS - 1)], differences[1 << (RADIX_BITS - 1)];
            const number first = block[i];
            number total = first;
            for (int t = 1; t <= radix / 2; t++) {
                const number a = block[i + t * apart], b = block[i + (radix - t) * apart];
                sums[t] = add(a, b);
                differences[t] = subtract(a, b);
                total = add(total, sums[t]);
            }
            block[i] = total;
            for (int k = 1; k <= radix / 2; k++) {
                number even = first, odd = NUMBER(0, 0);
                for (int t = 1, steps = k; t <= radix / 2; t++) {
                    const pair w = roots[steps * apart * pass.root_step];
                    even = add_scaled(even, sums[t], w.x);
                    odd = add_scaled(odd, differences[t], w.y);
                    steps += steps + k < radix ? k : k - radix;
                }
                const int unit = i * pass.root_step;
                block[i + k * apart] = turn(add_turned(even, odd), roots[unit * k]);
                block[i + (radix - k) * apart] =
                    turn(subtract_turned(even, odd), roots[unit * (radix - k)]);
            }
        }
    }
}

#define PASS_OF(R)                                                                                 \
    case R:                                                                                        \
        for (local number *block = points; block < points + pass.extent; block += pass.span) {     \
            const long apart = (uint)pass.span / R;                                                \
            for (long i = 0; i < apart; i++) {                                                     \
                number v[R];                                                                       \
                UNROLLED (t, R)                                                                    \
                    v[t] = block[i + t * apart];                                                   \
                dft##R(v);                                                                         \
                if (i) {                                                                           \
                    UNROLLED (k, R - 1)                                                            \
                        v[k + 1] = turn(v[k + 1], roots[i * pass.root_step * (k + 1)]);            \
                }                                                                                  \
                UNROLLED (k, R)                                                                    \
                    block[i + k * apart] = v[k];                                                   \
            }                                                                                      \
        }                                                                                          \
        break

INLINE void run_pass(local number *points, fft_pass pass, int radix, global const pair *roots)
{
    switch (radix) {
        PASS_OF(2);
        PASS_OF(3);
        PASS_OF(4);
        PASS_OF(5);
        PASS_OF(7);
        PASS_OF(8);
    default:
        run_prime_pass(points, pass, radix, roots);
    }
}

// Depth first: a long block has its pass just before its first leaf has all of its own.
INLINE void transform_bundle(local number *points, int length, ulong all_radices,
                             global const pair *roots)
{
    int leaf = length;
    for (ulong radices = all_radices; leaf > LEAF_POINTS; radices >>= RADIX_BITS)
        leaf /= first_radix(radices);
    for (int at = 0; at < length; at += leaf) {
        fft_pass pass = {0, length, 1};
        for (ulong radices = all_radices; radices; radices >>= RADIX_BITS) {
            const int radix = first_radix(radices);
            pass.extent = max(pass.span, leaf);
            if (pass.span <= leaf || at % pass.span == 0) run_pass(points + at, pass, radix, roots);
            pass.span /= radix;
            pass.root_step *= radix;
        }
    }
}
