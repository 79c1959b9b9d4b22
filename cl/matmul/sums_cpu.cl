// A work-item sums chunks of outputs' terms, straight from memory. It serves vectors and tiny
// matrices.
//
// Takes from C:
//   VOLUME             the most columns in a job
//   input_t            an element of a factor or of the target
//   number             the type that is computed in
// From matmul/matmul.cl:
//   PRODUCT_ARGUMENTS  the kernel's arguments
//   START_OPERANDS     moves each buffer's pointer to its first element
//   PLUS               adds two numbers

// Independent totals, which become a few vector registers.
enum { STRANDS = 2 * LINE_BYTES / sizeof(number) };

// Fewer neighbouring outputs do not repay a step along all of them at once.
enum { MIN_OUTPUTS_ACROSS = 8 };

// For a loop that is too short to repay the tests before its vectorised version.
#define ONE_BY_ONE _Pragma("unroll 1")

// Short sums are taken a few at a time, to share a loop. Past `count`, the last is repeated.
enum { FEW = 4 };

INLINE void sum_few(local number *totals, int count, global const input_t *left,
                    global const input_t *right, long terms, const product_parameters *p)
{
    number total[FEW];
    long apart[FEW];
    UNROLLED (k, FEW) {
        total[k] = 0;
        apart[k] = min(k, count - 1) * p->axes[COLUMN_AXIS].stride[RIGHT];
    }
    ONE_BY_ONE
    for (long term = 0; term < terms; term++) {
        const number factor = to_factor(left[term * p->term_stride[LEFT]], p->conjugates_left);
        global const input_t *row = &right[term * p->term_stride[RIGHT]];
        UNROLLED (k, FEW)
            total[k] = add_product(total[k], factor, to_factor(row[apart[k]], p->conjugates_right));
    }
    UNROLLED (k, FEW)
        totals[k] = total[k];
}

INLINE number sum_along(global const input_t *left, global const input_t *right, long terms,
                        const product_parameters *p)
{
    const long left_stride = p->term_stride[LEFT], right_stride = p->term_stride[RIGHT];
    const int conjugates_left = p->conjugates_left, conjugates_right = p->conjugates_right;
    number total = 0;
    long term = 0;
    if (left_stride == 1 && right_stride == 1 && terms >= STRANDS) {
        number strand[STRANDS] = {0};
        for (; term + STRANDS <= terms; term += STRANDS) {
            VECTORISED
            for (int k = 0; k < STRANDS; k++)
                strand[k] = add_product(strand[k], to_factor(left[term + k], conjugates_left),
                                        to_factor(right[term + k], conjugates_right));
        }
        for (int k = 0; k < STRANDS; k++)
            total = PLUS(total, strand[k]);
    }
    for (; term < terms; term++)
        total = add_product(total, to_factor(left[term * left_stride], conjugates_left),
                            to_factor(right[term * right_stride], conjugates_right));
    return total;
}

// For outputs whose right factors are neighbours in memory.
INLINE void sum_across(local number *totals, int count, global const input_t *left,
                       global const input_t *right, long terms, const product_parameters *p)
{
    const int conjugates_right = p->conjugates_right;
    for (int k = 0; k < count; k++)
        totals[k] = 0;
    for (long term = 0; term < terms; term++) {
        const number factor = to_factor(left[term * p->term_stride[LEFT]], p->conjugates_left);
        global const input_t *row = &right[term * p->term_stride[RIGHT]];
        VECTORISED
        for (int k = 0; k < count; k++)
            totals[k] = add_product(totals[k], factor, to_factor(row[k], conjugates_right));
    }
}

// A job is one chunk of a few neighbouring outputs, in each of a few rows.
KERNEL_OF(1) matmul_sums(PRODUCT_ARGUMENTS)
{
    local number totals[VOLUME];

    START_OPERANDS();
    const walk_axis down = p.axes[ROW_AXIS], across = p.axes[COLUMN_AXIS];
    const long first_job = get_global_id(0) * p.share;
    for (long job = first_job; job < min(first_job + p.share, p.jobs); job++) {
        count_t matrix = job;
        const long first_column = take_digit(&matrix, p.tiles[COLUMN_AXIS]) * p.ways.value;
        const long first_row = take_digit(&matrix, p.tiles[ROW_AXIS]) * SUMMED_ROWS;
        const long chunk = take_digit(&matrix, p.chunks), first = chunk * p.chunk_length;
        const long terms = min(p.chunk_length, p.depth - first);
        const int rows = min(down.length.value - first_row, (long)SUMMED_ROWS);
        const int count = min(across.length.value - first_column, p.ways.value);
        offsets at = locate(p.axes, p.batch, matrix);
        move_along(&at, down.stride, first_row);
        move_along(&at, across.stride, first_column);
        move_along(&at, p.term_stride, first);

        for (int row = 0; row < rows; row++, move_along(&at, down.stride, 1)) {
            global const input_t *a = &left[at.of[LEFT]], *b = &right[at.of[RIGHT]];
            if (terms < STRANDS && count < STRANDS) {
                ONE_BY_ONE
                for (int k = 0; k < count; k += FEW)
                    sum_few(&totals[k], count - k, a, b + k * across.stride[RIGHT], terms, &p);
            } else if (across.stride[RIGHT] == 1 && count >= MIN_OUTPUTS_ACROSS) {
                sum_across(totals, count, a, b, terms, &p);
            } else {
                for (int k = 0; k < count; k++)
                    totals[k] = sum_along(a, b + k * across.stride[RIGHT], terms, &p);
            }

            if (p.chunks.value > 1) {
                const long output = output_at(p.axes, matrix, first_row + row, first_column);
                for (int k = 0; k < count; k++)
                    partials[chunk * p.outputs.count + output + k] = totals[k];
            } else {
                ONE_BY_ONE
                for (int k = 0; k < count; k++)
                    store_result(&target[at.of[TARGET] + k * across.stride[TARGET]], totals[k],
                                 p.scale);
            }
        }
    }
}

// The terms are the totals of an earlier launch's chunks.
KERNEL_OF(1) matmul_merge(PRODUCT_ARGUMENTS)
{
    START_OPERANDS();
    const long first = get_global_id(0) * p.share;
    for (long output = first; output < min(first + p.share, p.jobs); output++) {
        number total = 0;
        for (long chunk = 0; chunk < p.depth; chunk++)
            total = PLUS(total, partials[chunk * p.outputs.count + output]);
        store_result(&target[locate(p.axes, p.outputs, output).of[TARGET]], total, p.scale);
    }
}
