// Template: a work-group makes a square tile of the result, for one chunk of the sums. The factors
// pass through local memory DEPTH terms at a time, and each work-item keeps OUTPUTS^2 totals.

#ifndef QUAD

// A work-item's rows and columns come in fours, each of which is one read of local memory.
#define QUAD 4
#define SPOT(lane, k) ((k) / QUAD * (QUAD * MAX_SIDE / OUTPUTS) + QUAD * (lane) + (k) % QUAD)
#define LOADS (MAX_SIDE * DEPTH / GROUP)

// One work-item's part in fetching a factor. Neighbours run along the axis that is closer packed.
typedef struct {
    int side, term;           // Of its first element in a slab,
    int side_step, term_step; // and from each to the next.
    index_t at, step, sides_left;
} fetcher;

INLINE fetcher begin_fetch(const walk_axis *axis, int column, long term_stride, index_t first_side,
                           int side, int depth, int group)
{
    const int lane = (int)get_local_id(0);
    const index_t side_stride = (index_t)axis->stride[column];
    fetcher f = abs(term_stride) < abs(axis->stride[column])
                    ? (fetcher){lane / depth, lane % depth, group / depth, 0}
                    : (fetcher){lane % side, lane / side, 0, group / side};
    f.at = (first_side + f.side) * side_stride + f.term * (index_t)term_stride;
    f.step = f.side_step * side_stride + f.term_step * (index_t)term_stride;
    f.sides_left = (index_t)axis->length.value - first_side - f.side;
    return f;
}

// Past the edges a factor is zero.
INLINE input_t fetch(global const input_t *slab, fetcher f, int k, index_t terms_left)
{
    const bool is_inside =
        (k * f.side_step < f.sides_left) & (f.term + k * f.term_step < terms_left);
    return is_inside ? slab[f.at + k * f.step] : (input_t)0;
}

#endif

KERNEL_OF(GROUP) NAME(PRODUCT_ARGUMENTS)
{
    // The padding spreads a column over the banks, and keeps the fours aligned.
    local number lefts[DEPTH][MAX_SIDE + QUAD] __attribute__((aligned(VECTOR_BYTES)));
    local number rights[DEPTH][MAX_SIDE + QUAD] __attribute__((aligned(VECTOR_BYTES)));

    START_OPERANDS();
    count_t matrix = GROUP_INDEX;
    const index_t first_column = take_digit(&matrix, p.tiles[COLUMN_AXIS]) * MAX_SIDE;
    const index_t first_row = take_digit(&matrix, p.tiles[ROW_AXIS]) * MAX_SIDE;
    const count_t chunk = take_digit(&matrix, p.chunks);
    const offsets origin = locate(p.axes, p.batch, matrix);
    const long first_term = chunk * p.chunk_length;
    left = START_AT(input_t, left, origin.of[LEFT] + first_term * p.term_stride[LEFT]);
    right = START_AT(input_t, right, origin.of[RIGHT] + first_term * p.term_stride[RIGHT]);

    const fetcher a = begin_fetch(&p.axes[ROW_AXIS], LEFT, p.term_stride[LEFT], first_row, MAX_SIDE,
                                  DEPTH, GROUP);
    const fetcher b = begin_fetch(&p.axes[COLUMN_AXIS], RIGHT, p.term_stride[RIGHT], first_column,
                                  MAX_SIDE, DEPTH, GROUP);
    const int x = (int)get_local_id(0) % (MAX_SIDE / OUTPUTS);
    const int y = (int)get_local_id(0) / (MAX_SIDE / OUTPUTS);

    index_t terms_left = (index_t)min(p.chunk_length, p.depth - first_term);
    input_t next_left[LOADS], next_right[LOADS];
    UNROLLED (k, LOADS) {
        next_left[k] = fetch(left, a, k, terms_left);
        next_right[k] = fetch(right, b, k, terms_left);
    }

    number total[OUTPUTS][OUTPUTS];
    UNROLLED (k, OUTPUTS * OUTPUTS)
        total[k / OUTPUTS][k % OUTPUTS] = 0;
    do {
        UNROLLED (k, LOADS) {
            lefts[a.term + k * a.term_step][a.side + k * a.side_step] =
                to_factor(next_left[k], p.conjugates_left);
            rights[b.term + k * b.term_step][b.side + k * b.side_step] =
                to_factor(next_right[k], p.conjugates_right);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // The next slab is on its way while this one is multiplied.
        terms_left -= DEPTH;
        left = START_AT(input_t, left, DEPTH * p.term_stride[LEFT]);
        right = START_AT(input_t, right, DEPTH * p.term_stride[RIGHT]);
        UNROLLED (k, LOADS) {
            next_left[k] = fetch(left, a, k, terms_left);
            next_right[k] = fetch(right, b, k, terms_left);
        }
        UNROLLED (term, DEPTH) {
            number down[OUTPUTS], across[OUTPUTS];
            UNROLLED (k, OUTPUTS) {
                down[k] = lefts[term][SPOT(y, k)];
                across[k] = rights[term][SPOT(x, k)];
            }
            UNROLLED (i, OUTPUTS) {
                UNROLLED (j, OUTPUTS)
                    total[i][j] = add_product(total[i][j], down[i], across[j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (terms_left > 0);

    // Unrolled, this would take most of the compile. So the rows move up through the first.
#pragma unroll 1
    for (int i = 0; i < OUTPUTS; i++) {
        UNROLLED (j, OUTPUTS) {
            const index_t row = first_row + SPOT(y, i), column = first_column + SPOT(x, j);
            if (row >= (index_t)p.axes[ROW_AXIS].length.value ||
                column >= (index_t)p.axes[COLUMN_AXIS].length.value)
                continue;
            const index_t at = origin.of[TARGET] + row * (index_t)p.axes[ROW_AXIS].stride[TARGET] +
                               column * (index_t)p.axes[COLUMN_AXIS].stride[TARGET];
            if (p.chunks.value > 1)
                partials[chunk * (count_t)p.outputs.count +
                         output_at(p.axes, matrix, row, column)] = total[0][j];
            else
                store_result(&target[at], total[0][j], p.scale);
        }
        UNROLLED (k, (OUTPUTS - 1) * OUTPUTS)
            total[k / OUTPUTS][k % OUTPUTS] = total[k / OUTPUTS + 1][k % OUTPUTS];
    }
}
