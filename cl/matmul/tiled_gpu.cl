// Template: a work-group makes a square tile of the result, for one chunk of the sums. Each
// work-item keeps OUTPUTS^2 totals.
//
// Takes from C:
//   NAME               the kernel's name
//   GROUP              work-items in a group
//   OUTPUTS            rows, and columns, of a work-item's totals
//   TILE_SIDE          the side of a square tile of the result
//   input_t            an element of a factor or of the target
//   number             the type that is computed in
// From matmul/matmul.cl:
//   PRODUCT_ARGUMENTS  the kernel's arguments
//   START_OPERANDS     moves each buffer's pointer to its first element
// From matmul/slab_gpu.cl:
//   FOR_TILE           names something of this kernel

KERNEL_OF(GROUP) NAME(PRODUCT_ARGUMENTS)
{
    local FOR_TILE(slab) slabs[FOR_TILE(slab_count)] __attribute__((aligned(VECTOR_BYTES)));

    START_OPERANDS();
    count_t matrix = GROUP_INDEX;
    const index_t first_column = take_digit(&matrix, p.tiles[COLUMN_AXIS]) * TILE_SIDE;
    const index_t first_row = take_digit(&matrix, p.tiles[ROW_AXIS]) * TILE_SIDE;
    const count_t chunk = take_digit(&matrix, p.chunks);
    const offsets origin = locate(p.axes, p.batch, matrix);
    const long first_term = chunk * p.chunk_length;
    left = START_AT(input_t, left, origin.of[LEFT] + first_term * p.term_stride[LEFT]);
    right = START_AT(input_t, right, origin.of[RIGHT] + first_term * p.term_stride[RIGHT]);

    FOR_TILE(feed) in;
    in.left = FOR_TILE(begin_fetch)(left, &p, LEFT, first_row);
    in.right = FOR_TILE(begin_fetch)(right, &p, RIGHT, first_column);
    in.terms_left = (index_t)min(p.chunk_length, p.depth - first_term);
    const uint item = get_local_id(0);
    number total[OUTPUTS][OUTPUTS];
    UNROLLED (k, OUTPUTS * OUTPUTS)
        total[k / OUTPUTS][k % OUTPUTS] = 0;
    FOR_TILE(sum)(total, slabs, &in, item);

    // Unrolled, this would take most of the compile. So the rows move up through the first.
#pragma unroll 1
    for (int i = 0; i < OUTPUTS; i++) {
        UNROLLED (j, OUTPUTS) {
            const index_t row = first_row + FOR_TILE(row)(item, i);
            const index_t column = first_column + FOR_TILE(column)(item, j);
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
