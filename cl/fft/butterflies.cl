// Butterflies: transforms of a few numbers, in registers. dftN replaces v[0] to v[N - 1] by their
// forward transform.

// exp(-2 pi i * k / n), from k = 1 on, as far as symmetry does not give them.
#define ROOT(x, y) (pair)(LITERAL(x), LITERAL(y))
constant pair thirds[] = {
    ROOT(-0.5, -0.8660254037844386),
};
constant pair fifths[] = {
    ROOT(0.30901699437494745, -0.9510565162951535),
    ROOT(-0.8090169943749475, -0.5877852522924731),
};
constant pair sevenths[] = {
    ROOT(0.6234898018587335, -0.7818314824680298),
    ROOT(-0.2225209339563144, -0.9749279121818236),
    ROOT(-0.9009688679024191, -0.4338837391175581),
};
constant pair sixteenths[] = {
    ROOT(0.9238795325112867, -0.3826834323650898),
    ROOT(0.7071067811865476, -0.7071067811865476),
    ROOT(0.3826834323650898, -0.9238795325112867),
};

INLINE void dft2(number *v)
{
    const number first = v[0];
    v[0] = add(first, v[1]);
    v[1] = subtract(first, v[1]);
}

INLINE void dft4(number *v)
{
    const number even_sum = add(v[0], v[2]), even_difference = subtract(v[0], v[2]);
    const number odd_sum = add(v[1], v[3]), odd_difference = subtract(v[1], v[3]);
    v[0] = add(even_sum, odd_sum);
    v[1] = subtract_turned(even_difference, odd_difference);
    v[2] = subtract(even_sum, odd_sum);
    v[3] = add_turned(even_difference, odd_difference);
}

// Points t and N - t meet conjugate roots, so their sum needs only cosines and their difference
// only sines. Outputs k and N - k share both.
#define ODD_BUTTERFLY(N, roots)                                                                    \
    INLINE void dft##N(number *v)                                                                  \
    {                                                                                              \
        const number first = v[0];                                                                 \
        number sums[N / 2], differences[N / 2];                                                    \
        UNROLLED (t, N / 2) {                                                                      \
            sums[t] = add(v[t + 1], v[N - 1 - t]);                                                 \
            differences[t] = subtract(v[t + 1], v[N - 1 - t]);                                     \
            v[0] = add(v[0], sums[t]);                                                             \
        }                                                                                          \
        UNROLLED (k, N / 2) {                                                                      \
            number even = add_scaled(first, sums[0], roots[k].x);                                  \
            number odd = scaled(differences[0], roots[k].y);                                       \
            UNROLLED (t, N / 2 - 1) {                                                              \
                const int steps = (t + 2) * (k + 1) % N;                                           \
                const pair w = roots[(steps > N / 2 ? N - steps : steps) - 1];                     \
                even = add_scaled(even, sums[t + 1], w.x);                                         \
                odd = add_scaled(odd, differences[t + 1], steps > N / 2 ? -w.y : w.y);             \
            }                                                                                      \
            v[k + 1] = add_turned(even, odd);                                                      \
            v[N - 1 - k] = subtract_turned(even, odd);                                             \
        }                                                                                          \
    }

ODD_BUTTERFLY(3, thirds)
ODD_BUTTERFLY(5, fifths)
ODD_BUTTERFLY(7, sevenths)

// Turns `a` by a constant part of a circle. Quarters cost nothing, and eighths little.
INLINE number turn_16ths(number a, int steps)
{
    if (steps % 4 == 2)
        a = scaled(subtract_turned(a, a), sixteenths[1].x);
    else if (steps % 4)
        a = turn(a, sixteenths[steps % 4 - 1]);
    if (steps & 4) a = NUMBER(a.y, -a.x);
    return steps & 8 ? NUMBER(-a.x, -a.y) : a;
}

// Cooley and Tukey: B transforms of A points, a turn of each result, and A transforms of B points.
#define NESTED_BUTTERFLY(N, A, B, turn_by, unit)                                                   \
    INLINE void dft##N(number *v)                                                                  \
    {                                                                                              \
        number rows[A][B];                                                                         \
        UNROLLED (b, B) {                                                                          \
            number column[A];                                                                      \
            UNROLLED (a, A)                                                                        \
                column[a] = v[B * a + b];                                                          \
            dft##A(column);                                                                        \
            UNROLLED (a, A)                                                                        \
                rows[a][b] = turn_by(column[a], a * b * unit);                                     \
        }                                                                                          \
        UNROLLED (a, A) {                                                                          \
            dft##B(rows[a]);                                                                       \
            UNROLLED (b, B)                                                                        \
                v[a + A * b] = rows[a][b];                                                         \
        }                                                                                          \
    }

NESTED_BUTTERFLY(8, 2, 4, turn_16ths, 2)
