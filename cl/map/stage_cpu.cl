// What map/operand_cpu.cl needs for any type: a parameter's part of a patch, and moving its runs.
//
// Takes from map/map.cl:
//   map_parameters  the header and the axes
//   patch           the rectangle of elements that a work-item handles at once

typedef struct __attribute__((packed, may_alias)) {
    uint16 bits;
} any_line;

// This and write_lines move whole cache lines only, and return how many bytes they moved. This also
// prefetches the run that lies `ahead` bytes further on.
INLINE long read_lines(void *stage, global const void *run, long bytes, long ahead)
{
    long done = 0;
#pragma unroll 2
    for (; done + LINE_BYTES <= bytes; done += LINE_BYTES) {
        PREFETCH((size_t)run + done + ahead);
        ((any_line *)((uchar *)stage + done))->bits =
            ((global const any_line *)((global const uchar *)run + done))->bits;
    }
    return done;
}

INLINE long write_lines(global void *run, const void *stage, long bytes, bool streams)
{
    // A part of a cache line would have to be read first, and hold up the streaming stores behind
    // it.
    streams &= (size_t)run % LINE_BYTES == 0;
    const long whole = bytes / LINE_BYTES * LINE_BYTES;
#pragma unroll 2
    for (long done = 0; done < (streams ? whole : 0); done += LINE_BYTES)
        STREAM(((const any_line *)((const uchar *)stage + done))->bits,
               (global uint16 *)((global uchar *)run + done));
#pragma unroll 2
    for (long done = 0; done < (streams ? 0 : whole); done += LINE_BYTES)
        ((global any_line *)((global uchar *)run + done))->bits =
            ((const any_line *)((const uchar *)stage + done))->bits;
    return whole;
}

// One parameter's part of a patch: `rows` rows of `length` elements.
typedef struct {
    long first, length, rows, step, row_step;
    long ahead; // To the same place in the next patch.
} sheet;

INLINE sheet sheet_of(const patch *area, const map_parameters *p, int column)
{
    const int next = p->axes[p->head.side[ACROSS].axis].length.value > 1 ? ACROSS : DOWN;
    sheet part = {area->first[column], area->left[ACROSS], area->left[DOWN],
                  area->step[ACROSS][column], area->step[DOWN][column]};
    part.ahead = next == ACROSS ? part.length * part.step : part.rows * part.row_step;
    if (part.row_step == part.length * part.step) {
        part.length *= part.rows;
        part.rows = 1;
    }
    return part;
}

// Whether a stage that was last given `staged` still has this part, as that of a broadcast input
// often does. If not, the caller must gather it.
INLINE bool is_staged(sheet *staged, const sheet *part)
{
    if (staged->first == part->first && staged->length == part->length &&
        staged->rows == part->rows)
        return true;
    *staged = *part;
    return false;
}

// Whether memory is better visited down the sheet's columns.
INLINE bool lies_by_columns(const sheet *part)
{
    return part->rows > 1 && part->step != 1 &&
           (part->rows > 8 * part->length ||
            (part->row_step && abs(part->row_step) < abs(part->step)));
}
