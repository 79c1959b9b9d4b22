// Reading a segment of a line, and sums and minima over a work-group.
//
// Takes from C:
//   WIDTH  bytes in an element
//   GROUP  work-items in a group
// From sort/keys.cl and select/select.cl:
//   element_t, word_t, line_view, ITEM

#define PER_VECTOR (VECTOR_BYTES / WIDTH)

INLINE element_t unpack(uint4 vector, int e)
{
    const uint words[4] = {vector.x, vector.y, vector.z, vector.w};
#if WIDTH == 8
    return upsample(words[2 * e + 1], words[2 * e]);
#else
    return (element_t)(words[e * WIDTH / 4] >> e * WIDTH % 4 * 8);
#endif
}

INLINE int elements_to_vector(global const element_t *first)
{
    return (int)(-(uint)(size_t)first % VECTOR_BYTES / WIDTH);
}

// Reads in aligned vectors where it can, which leaves the elements rotated: the first slot holds
// the element whose number is returned. A line shorter than a segment repeats its last.
INLINE int load_segment(const select_parameters *p, line_view line, index_t start,
                        element_t slots[SEGMENT])
{
    const index_t step = (index_t)p->step[SOURCE];
    global const element_t *first = line.source + start * step;
    if (step != 1 || p->length < SEGMENT) {
        UNROLLED (e, SEGMENT) {
            slots[e] = *first;
            first += e + 1 < (index_t)p->length ? step : 0;
        }
        return 0;
    }

    enum { LAST = SEGMENT - PER_VECTOR };
    const int skew = elements_to_vector(first);
    global const uint4 *vectors = (global const uint4 *)(first + skew);
    UNROLLED (v, LAST / PER_VECTOR) {
        const uint4 vector = vectors[v];
        UNROLLED (e, PER_VECTOR)
            slots[v * PER_VECTOR + e] = unpack(vector, e);
    }
    if (skew) {
        UNROLLED (e, PER_VECTOR)
            slots[LAST + e] = first[(LAST + e + skew) % SEGMENT];
    } else {
        const uint4 vector = vectors[LAST / PER_VECTOR];
        UNROLLED (e, PER_VECTOR)
            slots[LAST + e] = unpack(vector, e);
    }
    return skew;
}

// A group combines its values in rows of this many, and then the rows.
enum { ROW = 16, ROWS = GROUP / ROW };

// Unrolled in full, these loops would set how many registers a kernel takes.
#define ROLLED(k, count) _Pragma("unroll 2") for (int k = 0; k < (count); k++)

typedef struct {
    count_t each[GROUP], rows[ROWS];
} group_sums;

// Each work-item gives a value for a different place. A barrier must precede the next call.
INLINE void share_sums(local group_sums *sums, int place, count_t value)
{
    sums->each[place] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < ROWS) {
        count_t sum = 0;
        ROLLED (column, ROW) {
            const count_t next = sums->each[ITEM * ROW + column];
            sums->each[ITEM * ROW + column] = sum;
            sum += next;
        }
        sums->rows[ITEM] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// GROUP as the place gives the total.
INLINE count_t sum_before(local const group_sums *sums, int place)
{
    count_t sum = place < GROUP ? sums->each[place] : 0;
    ROLLED (row, place / ROW)
        sum += sums->rows[row];
    return sum;
}

typedef struct {
    word_t each[MARGINS][GROUP], rows[MARGINS][ROW];
} group_minima;

// Leaves every work-item with the least of each margin.
INLINE void share_minima(local group_minima *minima, word_t margin[MARGINS])
{
    UNROLLED (m, MARGINS)
        minima->each[m][ITEM] = margin[m];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < MARGINS * ROW) {
        word_t least = LAST_WORD;
        ROLLED (row, ROWS)
            least = min(least, minima->each[ITEM / ROW][row * ROW + ITEM % ROW]);
        minima->rows[ITEM / ROW][ITEM % ROW] = least;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED (column, ROW) {
        UNROLLED (m, MARGINS)
            margin[m] = min(margin[m], minima->rows[m][column]);
    }
}
