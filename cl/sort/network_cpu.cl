// A bitonic network that sorts NETWORK_LANES lines at once, one in each lane. A row holds one
// 32-bit entry of each line. Each visit to NETWORK_ROWS rows makes three of the network's steps.
//
// The count of rows is a multiple of NETWORK_ROWS. The row after them holds the greatest entry, and
// stands for all that a power of two would have.

typedef uint8 row_t;

// Rows that are a power of two apart would compete for one set of the cache.
#define ROW_AT(rows, row) (rows)[(row) + ((row) >> 7) * 2]

#define EXCHANGE(a, b)                                                                             \
    {                                                                                              \
        const row_t lesser = own[a] < own[b] ? own[a] : own[b];                                    \
        own[b] = own[a] < own[b] ? own[b] : own[a];                                                \
        own[a] = lesser;                                                                           \
    }
#define EXCHANGE_PAIRS EXCHANGE(0, 1) EXCHANGE(2, 3) EXCHANGE(4, 5) EXCHANGE(6, 7)
#define EXCHANGE_TWO_APART EXCHANGE(0, 2) EXCHANGE(1, 3) EXCHANGE(4, 6) EXCHANGE(5, 7)
#define EXCHANGE_HALVES EXCHANGE(0, 4) EXCHANGE(1, 5) EXCHANGE(2, 6) EXCHANGE(3, 7)
#define EXCHANGE_MIRRORED EXCHANGE(0, 7) EXCHANGE(1, 6) EXCHANGE(2, 5) EXCHANGE(3, 4)

#define VISIT_NEIGHBOURS(rows, count, exchanges)                                                   \
    for (long first = 0; first < (count); first += NETWORK_ROWS) {                                 \
        global row_t *at = &ROW_AT(rows, first);                                                   \
        row_t own[NETWORK_ROWS];                                                                   \
        UNROLLED (k, NETWORK_ROWS)                                                                 \
            own[k] = at[k];                                                                        \
        exchanges;                                                                                 \
        UNROLLED (k, NETWORK_ROWS)                                                                 \
            at[k] = own[k];                                                                        \
    }

// The steps between rows that are 4, 2 and 1 gaps apart. A merge begins with a mirrored step.
INLINE void visit_apart(global row_t *rows, long count, long gap, bool mirrored)
{
    for (long block = 0; block + gap < count; block += NETWORK_ROWS * gap) {
        for (long i = 0; i < gap; i++) {
            global row_t *at[NETWORK_ROWS];
            row_t own[NETWORK_ROWS];
            UNROLLED (k, NETWORK_ROWS) {
                const long row = block + k * gap + (mirrored && k >= 4 ? gap - 1 - i : i);
                at[k] = &ROW_AT(rows, row < count ? row : count);
                own[k] = *at[k];
            }
            if (mirrored) {
                EXCHANGE_MIRRORED
            } else {
                EXCHANGE_HALVES
            }
            EXCHANGE_TWO_APART EXCHANGE_PAIRS;
            UNROLLED (k, NETWORK_ROWS)
                *at[k] = own[k];
        }
    }
}

OUT_OF_LINE void sort_rows(global row_t *rows, long count)
{
    VISIT_NEIGHBOURS(rows, count,
                     EXCHANGE_PAIRS EXCHANGE_TWO_APART EXCHANGE(1, 2) EXCHANGE(5, 6)
                         EXCHANGE_HALVES EXCHANGE(2, 4) EXCHANGE(3, 5) EXCHANGE(1, 2) EXCHANGE(3, 4)
                             EXCHANGE(5, 6))
    for (long run = NETWORK_ROWS; run < count; run *= 2) {
        visit_apart(rows, count, run / 4, true);
        for (long gap = run / 32; gap > 1; gap /= 8)
            visit_apart(rows, count, gap, false);
        // These may repeat a step, which changes nothing.
        VISIT_NEIGHBOURS(rows, count, EXCHANGE_HALVES EXCHANGE_TWO_APART EXCHANGE_PAIRS)
    }
}
