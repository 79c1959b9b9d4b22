// Template: a work-group makes a square tile of the result, for one chunk of the sums. Each
// work-item keeps a rectangle of totals.
//
// Takes from C:
//   NAME               the kernel's name
//   GROUP              work-items in a group
//   PACK               neighbouring totals of a row that one access can store
//   PACK_BYTES         their bytes in the target
//   OUTPUTS            columns of a work-item's totals
//   ITEM_ROWS          rows of a work-item's totals
//   TILE_SIDE          the side of a square tile of the result
//   input_t            an element of a factor or of the target
//   to_input           makes an input_t of a number
//   number             the type that is computed in
// From matmul/matmul.cl:
//   PRODUCT_ARGUMENTS  the kernel's arguments
//   START_OPERANDS     moves each buffer's pointer to its first element

// Stores PACK neighbouring totals of a row, in one access if it can.
INLINE void OF_KERNEL(store_pack)(global input_t *row, global number *partials, index_t column,
                                  const number *total, const product_parameters *p)
{
    const index_t left = (index_t)p->axes[COLUMN_AXIS].length.value - column;
    const index_t step = (index_t)p->axes[COLUMN_AXIS].stride[TARGET];
    const bool is_plain = p->chunks.value == 1 && !p->scale.scales && !p->scale.adds && step == 1;
    if (PACK > 1 && is_plain && left >= PACK && (size_t)(row + column) % PACK_BYTES == 0) {
        union {
            BITS(PACK_BYTES) bits;
            input_t at[PACK];
        } pack;
        UNROLLED (k, PACK)
            pack.at[k] = to_input(total[k]);
        *(global BITS(PACK_BYTES) *)(row + column) = pack.bits;
        return;
    }
    UNROLLED (k, PACK) {
        if (k >= left) continue;
        if (p->chunks.value > 1)
            partials[column + k] = total[k];
        else
            store_result(&row[(column + k) * step], total[k], p->scale);
    }
}

KERNEL_OF(GROUP) NAME(PRODUCT_ARGUMENTS)
{
    local OF_KERNEL(slab) slabs[OF_KERNEL(slab_count)] __attribute__((aligned(VECTOR_BYTES)));

    START_OPERANDS();
    count_t matrix = GROUP_INDEX;
    const index_t first_column = take_digit(&matrix, p.tiles[COLUMN_AXIS]) * TILE_SIDE;
    const index_t first_row = take_digit(&matrix, p.tiles[ROW_AXIS]) * TILE_SIDE;
    const count_t chunk = take_digit(&matrix, p.chunks);
    const offsets origin = locate(p.axes, p.batch, matrix);
    const long first_term = chunk * p.chunk_length;
    left = START_AT(input_t, left, origin.of[LEFT] + first_term * p.term_stride[LEFT]);
    right = START_AT(input_t, right, origin.of[RIGHT] + first_term * p.term_stride[RIGHT]);

    OF_KERNEL(feed) in;
    in.left = OF_KERNEL(begin_fetch)(left, &p, LEFT, first_row);
    in.right = OF_KERNEL(begin_fetch)(right, &p, RIGHT, first_column);
    in.terms_left = (index_t)min(p.chunk_length, p.depth - first_term);
    const uint item = get_local_id(0);
    number total[ITEM_ROWS][OUTPUTS];
    UNROLLED (k, ITEM_ROWS * OUTPUTS)
        total[k / OUTPUTS][k % OUTPUTS] = 0;
    OF_KERNEL(sum)(total, slabs, &in, item);

    // Unrolled, this would take most of the compile. So the rows move up through the first.
#pragma unroll 1
    for (int i = 0; i < ITEM_ROWS; i++) {
        const index_t row = first_row + OF_KERNEL(row)(item, i);
        if (row >= (index_t)p.axes[ROW_AXIS].length.value) break;
        global input_t *line =
            target + (origin.of[TARGET] + row * (index_t)p.axes[ROW_AXIS].stride[TARGET]);
        const count_t first_partial =
            chunk * (count_t)p.outputs.count + output_at(p.axes, matrix, row, 0);
        UNROLLED (j, OUTPUTS / PACK) {
            OF_KERNEL(store_pack)
            (line, partials + first_partial, first_column + OF_KERNEL(column)(item, j * PACK),
             &total[0][j * PACK], &p);
        }
        UNROLLED (k, (ITEM_ROWS - 1) * OUTPUTS)
            total[k / OUTPUTS][k % OUTPUTS] = total[k / OUTPUTS + 1][k % OUTPUTS];
    }
}
