// The larger butterflies, for which a CPU has too few registers.

constant pair ninths[] = {
    ROOT(0.766044443118978, -0.6427876096865394),
    ROOT(0.17364817766693036, -0.984807753012208),
    ROOT(-0.5, -0.8660254037844386),
    ROOT(-0.9396926207859084, -0.3420201433256687),
};

INLINE number turn_9ths(number a, int steps)
{
    return steps ? turn(a, ninths[steps - 1]) : a;
}

// Good and Thomas: if A and B share no factor, another order of the points needs no turns.
#define COPRIME_BUTTERFLY(N, A, B)                                                                 \
    INLINE void dft##N(number *v)                                                                  \
    {                                                                                              \
        number rows[A][B];                                                                         \
        UNROLLED (b, B) {                                                                          \
            number column[A];                                                                      \
            UNROLLED (a, A)                                                                        \
                column[a] = v[(B * a + A * b) % N];                                                \
            dft##A(column);                                                                        \
            UNROLLED (a, A)                                                                        \
                rows[a][b] = column[a];                                                            \
        }                                                                                          \
        UNROLLED (a, A)                                                                            \
            dft##B(rows[a]);                                                                       \
        UNROLLED (k, N)                                                                            \
            v[k] = rows[k % A][k % B];                                                             \
    }

NESTED_BUTTERFLY(9, 3, 3, turn_9ths, 1)
NESTED_BUTTERFLY(16, 4, 4, turn_16ths, 1)
COPRIME_BUTTERFLY(6, 2, 3)
COPRIME_BUTTERFLY(10, 2, 5)
COPRIME_BUTTERFLY(12, 4, 3)
