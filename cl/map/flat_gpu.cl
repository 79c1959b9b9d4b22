// Where the elements of kernel NAME's patch lie, if all outputs are contiguous and aligned. A row
// of the patch is then a pack of the outputs, which may run on from the end of one axis into the
// next. So no shape is awkward for an output, or for an input that lies like one.
//
// Elements are numbered in the outputs' order. In any column, the offset of element n is
//     n * step + n / span[1] * jump[1] + n / span[2] * jump[2] + ...
// where an axis's span counts the elements inside it, and its jump is how far its stride is from
// continuing the axis before. The axes hold the spans as lengths, and step and jumps as strides.
// Rows lie whole steps of the outermost axis apart, so all have the pattern of the first.
// map/rectangle_gpu.cl describes the functions.
//
// Takes from C:
//   WIDE         1 if indices have 64 bits
//   PACK         elements in a row of a patch, which one access can move
//   DEPTH        rows in a patch
//   GROUP        work-items in a group
//   MAP_COLUMNS  columns of strides: one for each mapped parameter
//   MAP_AXES     the axes that fit in the kernel's parameters
// From map/map.cl:
//   map_axis     an axis's length and strides

typedef struct {
    flat_header head;
    long row_stride[MAP_COLUMNS];
    map_axis axes[MAP_AXES - 1];
} flat_map_parameters;

typedef struct {
    count_t first; // The number of its first element.
    int rows;
    int last_length; // Less than a pack if the map ends within the last row.
    uint in_packs, repeats;
} OF_KERNEL(patch);

INLINE bool OF_KERNEL(find)(OF_KERNEL(patch) * area, const flat_map_parameters *p)
{
    const count_t job = GROUP_INDEX * GROUP + (count_t)get_local_id(0);
    const count_t count = (count_t)p->head.count, period = (count_t)p->head.row_jobs.value * PACK;
    count_t band = job;
    const count_t place = take_digit(&band, p->head.row_jobs);
    *area = (OF_KERNEL(patch)){band * DEPTH * period + place * PACK, DEPTH, PACK, p->head.in_packs,
                               p->head.repeats};
    if (band < (count_t)p->head.whole_bands) return true;
    if (band > (count_t)p->head.whole_bands || area->first >= count) return false;

    count_t left = count - area->first;
#pragma unroll 1
    for (area->rows = 1; area->rows < DEPTH && left > period; area->rows++)
        left -= period;
    area->last_length = (int)min(left, (count_t)PACK);
    if (area->last_length < PACK) area->in_packs = area->repeats = 0;
    return true;
}

INLINE bool OF_KERNEL(has)(const OF_KERNEL(patch) * area, int i, int j)
{
    return (j == 0 || j < area->rows) && (i == 0 || j + 1 < area->rows || i < area->last_length);
}

INLINE bool OF_KERNEL(in_packs)(const OF_KERNEL(patch) * area, int side, int number)
{
    return side == ACROSS && area->in_packs >> number & 1;
}

INLINE bool OF_KERNEL(repeats)(const OF_KERNEL(patch) * area, int number)
{
    return area->repeats >> number & 1;
}

// `rest` is less than a span and a pack.
INLINE count_t count_spans(count_t rest, divisor span)
{
    if (WIDE && span.value > INT_MAX / 2) return rest >= (count_t)span.value;
    return (uint)((ulong)(uint)rest * span.multiplier >> span.shift);
}

// Gives the offsets of the first `length` elements of each row. A row past the end repeats the
// first. The terms may overflow, so they are unsigned.
INLINE void locate_rows(index_t at[DEPTH][PACK], int length, const OF_KERNEL(patch) * area,
                        const flat_map_parameters *p, int column, bool is_output)
{
    const count_t step = is_output ? 1 : (count_t)p->axes[0].stride[column];
    count_t first = area->first * step, within[PACK];
    UNROLLED (i, PACK)
        within[i] = i * step;
#pragma unroll 1
    for (int axis = 1; !is_output && axis < (int)p->head.rank; axis++) {
        LOOK_UP(map_axis, along, p->axes, LENGTH_OF(p->axes), axis);
        const count_t jump = (count_t)along->stride[column];
        if (!jump) continue;
        count_t spans = area->first;
        const count_t rest = take_digit(&spans, along->length);
        first += spans * jump;
        if (length == 1 || rest + PACK <= (count_t)along->length.value) continue;
        UNROLLED (i, PACK - 1)
            within[i + 1] += count_spans(rest + i + 1, along->length) * jump;
    }
    UNROLLED (j, DEPTH) {
        const count_t row =
            first + (OF_KERNEL(has)(area, 0, j) ? j * (count_t)p->row_stride[column] : 0);
        UNROLLED (i, PACK)
            at[j][i] = (index_t)(row + within[i]);
    }
}

INLINE void OF_KERNEL(locate_packs)(index_t *first, const OF_KERNEL(patch) * area,
                                    const flat_map_parameters *p, int column, int side,
                                    bool is_output)
{
    index_t at[DEPTH][PACK];
    locate_rows(at, 1, area, p, column, is_output);
    UNROLLED (j, DEPTH)
        first[j] = at[j][0];
}

INLINE void OF_KERNEL(locate_all)(index_t at[DEPTH][PACK], const OF_KERNEL(patch) * area,
                                  const flat_map_parameters *p, int column, bool is_output)
{
    locate_rows(at, PACK, area, p, column, is_output);
    if (area->last_length == PACK) return;
    UNROLLED (k, DEPTH * PACK) {
        if (!OF_KERNEL(has)(area, k % PACK, k / PACK)) at[k / PACK][k % PACK] = at[0][0];
    }
}
