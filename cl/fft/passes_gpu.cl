// Stockham's passes of any radix, from one copy of a tile in local memory to the other.
//
// Before a pass, each line is `rest` blocks of `done` points. A butterfly takes the same point of
// `radix` blocks that lie evenly apart, and puts its results side by side in one larger block.

typedef struct {
    int lines, pitch;
    int radix, done;
    int blocks;               // After the pass.
    int from_block, to_block; // Their distances in local memory, with their gaps.
    uint by_butterflies, by_done;
} fft_pass;

// For dividends below 2^14. The margin outweighs the error of any device's reciprocal.
INLINE uint reciprocal_of(int divisor, bool is_constant)
{
    if (is_constant) return ((1U << 31) - 1) / divisor + 1;
    return (uint)(native_recip((float)divisor) * (0x1p31f + 0x1p15f));
}

INLINE int divide_small(int dividend, uint reciprocal)
{
    return mul_hi(2U * dividend, reciprocal);
}

INLINE void begin_pass(fft_pass *pass, int radix, bool is_constant)
{
    pass->done *= pass->radix;
    pass->radix = radix;
    pass->blocks = divide_small(pass->blocks, reciprocal_of(radix, is_constant));
    pass->from_block = pass->to_block;
    // Blocks of an even radix would all begin in the same few banks.
    const bool has_gaps =
        radix % 2 == 0 && radix >= LEAST_GAPPED && pass->done < GAPPED_BELOW && pass->blocks > 1;
    pass->to_block = pass->done * (radix + has_gaps);
    pass->by_butterflies = reciprocal_of(pass->done * pass->blocks, is_constant);
    pass->by_done = reciprocal_of(pass->done, is_constant);
}

typedef struct {
    int from, to;
    int steps; // Result k is turned by this many times k roots.
} butterfly;

INLINE butterfly find_butterfly(const fft_pass *pass, int number)
{
    const int line = divide_small(number, pass->by_butterflies);
    const int in_line = number - line * (pass->done * pass->blocks);
    const int block = divide_small(in_line, pass->by_done), steps = block * pass->done;
    const int point = line * pass->pitch + in_line - steps;
    return (butterfly){point + block * pass->from_block, point + block * pass->to_block, steps};
}

// A prime that has no butterfly. Each work-item sums two of the results, k and radix - k.
INLINE void run_prime_pass(const fft_pass *pass, local number *to, local const number *from,
                           global const pair *roots, int group)
{
    const int radix = pass->radix, per_line = pass->done * pass->blocks,
              count = pass->lines * per_line;
    for (int job = get_local_id(0); job < count * (radix / 2 + 1); job += group) {
        const int k = job / count;
        const butterfly own = find_butterfly(pass, job - k * count);
        number even = from[own.from], odd = 0;
        for (int t = 1, steps = k; t <= radix / 2; t++) {
            const number a = from[own.from + t * pass->blocks * pass->from_block];
            const number b = from[own.from + (radix - t) * pass->blocks * pass->from_block];
            const pair w = roots[steps * per_line];
            even = add_scaled(even, add(a, b), w.x);
            odd = add_scaled(odd, subtract(a, b), w.y);
            steps += steps + k < radix ? k : k - radix;
        }
        to[own.to + k * pass->done] = turn(add_turned(even, odd), roots[own.steps * k]);
        if (k)
            to[own.to + (radix - k) * pass->done] =
                turn(subtract_turned(even, odd), roots[own.steps * (radix - k)]);
    }
}

#define PASS_OF(R)                                                                                 \
    case R:                                                                                        \
        for (int job = get_local_id(0); job < count; job += group) {                               \
            const butterfly own = find_butterfly(pass, job);                                       \
            const powers w = look_up_powers(roots, own.steps, R);                                  \
            number v[R];                                                                           \
            UNROLLED (t, R)                                                                        \
                v[t] = from[own.from + t * step];                                                  \
            dft##R(v);                                                                             \
            if (pass->blocks > 1) {                                                                \
                UNROLLED (k, R - 1)                                                                \
                    v[k + 1] = multiply(v[k + 1], power_of(&w, k + 1));                            \
            }                                                                                      \
            UNROLLED (k, R)                                                                        \
                to[own.to + k * pass->done] = v[k];                                                \
        }                                                                                          \
        break

INLINE void run_pass(const fft_pass *pass, local number *to, local const number *from,
                     global const pair *roots, int group)
{
    const int count = pass->lines * pass->done * pass->blocks,
              step = pass->blocks * pass->from_block;
    switch (pass->radix) {
        PASS_OF(2);
        PASS_OF(3);
        PASS_OF(4);
        PASS_OF(5);
        PASS_OF(6);
        PASS_OF(7);
        PASS_OF(8);
        PASS_OF(9);
        PASS_OF(10);
        PASS_OF(12);
        PASS_OF(16);
    default:
        run_prime_pass(pass, to, from, roots, group);
    }
}
