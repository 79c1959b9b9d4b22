// Template: NAME reads all tiles of an orbit into local memory as they lie, and then gathers each
// one's new elements from the one before. It takes any strides, and channels and tiny matrices too.
// A work-item keeps to one place along the rows, and takes it in DEPTH rows of each tile.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   PACK        elements in one access
//   PACK_BYTES  bytes in a pack of the input
//   DEPTH       rows of each tile that a work-item takes
//   source_t    an element of the source
// From turn/tile_gpu.cl:
//   slot        one of the tiles that a work-group holds

KERNEL_OF(GROUP) NAME(global source_t *array, orbit_parameters p)
{
    typedef BITS(PACK_BYTES) pack;
    enum { ROOM = BOX_ROOM(DEPTH * GROUP) };
    local pack tiles[MAX_ORBIT][ROOM];
    local slot slots[MAX_ORBIT];
    if (get_local_id(0) < MAX_ORBIT)
        slots[get_local_id(0)] = find_slot(&p, get_local_id(0), PACK, ROOM * PACK);

    count_t first_row = get_local_id(0), rows_at_once = GROUP;
    const int in_row = take_digit(&first_row, p.row_items);
    take_digit(&rows_at_once, p.row_items);
    const int lead = (int)p.grid.lead.value, pitch = p.row_packs * PACK;
    int x[PACK], channel[PACK], from_column[PACK];
    UNROLLED (k, PACK) {
        count_t pixel = in_row * PACK + k;
        channel[k] = take_digit(&pixel, p.grid.lead);
        x[k] = pixel;
        from_column[k] = x[k] * (p.flips_y ? -pitch : pitch) + channel[k];
    }

    int y[DEPTH], layer[DEPTH], place[DEPTH], from_row[DEPTH];
    index_t offset[DEPTH];
    UNROLLED (s, DEPTH) {
        count_t row = first_row + s * rows_at_once;
        place[s] = row * p.row_packs + in_row;
        y[s] = take_digit(&row, p.grid.side);
        layer[s] = first_row < rows_at_once ? row : SHRT_MAX;
        from_row[s] = row * (int)p.grid.side.value * pitch + y[s] * (p.flips_x ? -lead : lead);
        offset[s] =
            (index_t)(row * (count_t)p.layers.stride[TARGET] + y[s] * (count_t)p.y_stride +
                      x[0] * (count_t)p.x_stride + channel[0] * (count_t)p.channels.stride[TARGET]);
    }
    array = START_AT(source_t, array, p.offset);
    barrier(CLK_LOCAL_MEM_FENCE);

    bool exists[MAX_ORBIT][DEPTH];
    pack loaded[MAX_ORBIT][DEPTH];
    UNROLLED (m, MAX_ORBIT) {
        const slot tile = slots[m];
        const int height = x[0] < tile.width && channel[0] < tile.channels ? tile.height : 0;
        UNROLLED (s, DEPTH) {
            exists[m][s] = y[s] < height && layer[s] < tile.layers;
            loaded[m][s] = exists[m][s] ? *(global pack *)(array + (tile.origin + offset[s])) : 0;
        }
    }
    UNROLLED (m, MAX_ORBIT) {
        UNROLLED (s, DEPTH)
            if (exists[m][s]) tiles[m][place[s]] = loaded[m][s];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    UNROLLED (m, MAX_ORBIT) {
        local const source_t *source = (local const source_t *)tiles + slots[m].source;
        const index_t origin = slots[m].origin;
        UNROLLED (s, DEPTH) {
            if (!exists[m][s]) continue;
            union {
                pack bits;
                source_t at[PACK];
            } gathered;
            UNROLLED (k, PACK)
                gathered.at[k] = source[from_row[s] + from_column[k]];
            *(global pack *)(array + (origin + offset[s])) = gathered.bits;
        }
    }
}
