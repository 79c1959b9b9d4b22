// A work-item makes square tiles of the result. Slabs of the factors are staged in the
// second-level cache, and multiplied there in strips that fill the vector registers.
//
// The strips know only real numbers. A complex row is staged as two rows and a column as two
// columns, and the four sums that give one element are combined at the end.
//
// Takes from C:
//   PACK               real numbers in a cache line
//   DEPTH              the side of a staged slab, in real numbers
//   OUTPUTS            rows in a strip
//   TILE_SIDE          the side of a square tile of the result
//   input_t            an element of a factor or of the target
//   number             the type that is computed in
//   real               the type of a number's real part
//   NUMBER_CLASS       the CLASS_ of number
//   REAL               the name of the type of a real part
// From matmul/matmul.cl:
//   PRODUCT_ARGUMENTS  the kernel's arguments
//   START_OPERANDS     moves each buffer's pointer to its first element
//   PLUS               adds two numbers
//   TIMES              multiplies two numbers

#define PARTS (NUMBER_CLASS == CLASS_COMPLEX ? 2 : 1)
#define REALS (TILE_SIDE * PARTS)
typedef JOIN(REAL, PACK) strip_row;

// Pads with zeros to whole strips.
INLINE void stage_slab(local number *slab, global const input_t *first, long side_stride,
                       long term_stride, int sides, int terms, int conjugates)
{
    if (side_stride == 1) {
        for (int term = 0; term < terms; term++) {
            VECTORISED
            for (int side = 0; side < sides; side++)
                slab[term * TILE_SIDE + side] =
                    to_factor(first[term * term_stride + side], conjugates);
        }
    } else {
        for (int side = 0; side < sides; side++) {
            for (int term = 0; term < terms; term++)
                slab[term * TILE_SIDE + side] =
                    to_factor(first[side * side_stride + term * term_stride], conjugates);
        }
    }
    for (int term = 0; term < terms; term++) {
        for (int side = sides; side < min(sides + PACK, TILE_SIDE); side++)
            slab[term * TILE_SIDE + side] = 0;
    }
}

INLINE void multiply_strip(local real *totals, local const real *lefts, local const real *rights,
                           int terms, bool is_first)
{
    strip_row total[OUTPUTS];
    UNROLLED (row, OUTPUTS)
        total[row] = 0;
    for (int term = 0; term < terms; term++) {
        const strip_row across = *(local const strip_row *)&rights[term * REALS];
        UNROLLED (row, OUTPUTS)
            total[row] = PLUS(total[row], TIMES(lefts[term * REALS + row], across));
    }
    UNROLLED (row, OUTPUTS) {
        local strip_row *kept = (local strip_row *)&totals[row * REALS];
        *kept = is_first ? total[row] : PLUS(*kept, total[row]);
    }
}

INLINE number total_at(local const real *totals, int row, int column)
{
    local const real *at = &totals[PARTS * (row * REALS + column)];
#if PARTS == 2
    return (number)(at[0] - at[REALS + 1], at[1] + at[REALS]);
#else
    return *at;
#endif
}

KERNEL_OF(1) matmul_tiled(PRODUCT_ARGUMENTS)
{
    local number lefts[DEPTH * TILE_SIDE] __attribute__((aligned(LINE_BYTES)));
    local number rights[DEPTH * TILE_SIDE] __attribute__((aligned(LINE_BYTES)));
    local real totals[REALS * REALS] __attribute__((aligned(LINE_BYTES)));

    START_OPERANDS();
    const walk_axis down = p.axes[ROW_AXIS], across = p.axes[COLUMN_AXIS];
    const long first_job = get_global_id(0) * p.share;
    for (long job = first_job; job < min(first_job + p.share, p.jobs); job++) {
        count_t matrix = job;
        const long first_column = take_digit(&matrix, p.tiles[COLUMN_AXIS]) * TILE_SIDE;
        const long first_row = take_digit(&matrix, p.tiles[ROW_AXIS]) * TILE_SIDE;
        const long chunk = take_digit(&matrix, p.chunks);
        const int rows = min(down.length.value - first_row, (long)TILE_SIDE);
        const int columns = min(across.length.value - first_column, (long)TILE_SIDE);
        offsets at = locate(p.axes, p.batch, matrix);
        move_along(&at, down.stride, first_row);
        move_along(&at, across.stride, first_column);

        const long first = chunk * p.chunk_length, end = min(first + p.chunk_length, p.depth);
        for (long term = first; term < end; term += DEPTH) {
            const int terms = min(end - term, (long)DEPTH);
            stage_slab(lefts, &left[at.of[LEFT] + term * p.term_stride[LEFT]], down.stride[LEFT],
                       p.term_stride[LEFT], rows, terms, p.conjugates_left);
            stage_slab(rights, &right[at.of[RIGHT] + term * p.term_stride[RIGHT]],
                       across.stride[RIGHT], p.term_stride[RIGHT], columns, terms,
                       p.conjugates_right);
            for (int x = 0; x < columns * PARTS; x += PACK) {
                for (int y = 0; y < rows * PARTS; y += OUTPUTS)
                    multiply_strip(&totals[y * REALS + x], (local const real *)lefts + y,
                                   (local const real *)rights + x, terms, term == first);
            }
        }

        for (int row = 0; row < rows; row++) {
            global input_t *results = &target[at.of[TARGET] + row * down.stride[TARGET]];
            const long output = output_at(p.axes, matrix, first_row + row, first_column);
            for (int column = 0; column < columns; column++) {
                const number total = total_at(totals, row, column);
                if (p.chunks.value > 1)
                    partials[chunk * p.outputs.count + output + column] = total;
                else
                    store_result(&results[column * across.stride[TARGET]], total, p.scale);
            }
        }
    }
}
