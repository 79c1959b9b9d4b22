// Transposes long rows. Memory is fast only if it is read a few rows at a time and written a few
// cache lines at a time, so a box is read in strips of a few rows, and waits on a stage.
//
// A block is one cache line of each row of a strip. Each step writes a column of the last box's
// blocks, and puts the next blocks of this box in their slots. So the stage holds just one box, and
// no store to it misses the cache, which would hold up the streaming stores behind it.
//
// Takes from C:
//   VOLUME            elements in a stage
//   WIDTH             bytes in an element, defined only if the program does not convert
//   source_t          an element of the source
//   target_t          an element of the target
// From common/move.cl:
//   PER_VECTOR        elements in a vector
// From common/run_cpu.cl:
//   VECTORS_PER_LINE  vectors in a cache line
//   PER_LINE          elements in a cache line
//   VECTOR_AT         the vector at any address in an array
//   UNALIGNED         a type of so many bytes that may lie at any address
//   bits64            a cache line's bits

#define BOX_ROWS (RUN_LINES * PER_LINE)

// What a strip gives to one row of the target.
#if WIDTH >= 4
typedef uint8 piece;
#else
typedef uint4 piece;
#endif

enum {
    PIECES_PER_LINE = LINE_BYTES / sizeof(piece),
    STRIP_ROWS = sizeof(piece) / WIDTH,
    STRIPS = BOX_ROWS / STRIP_ROWS,
};

typedef struct {
    piece of[PER_LINE];
} block;

typedef struct {
    long row, column; // Its first.
    long height;      // A box at the end of a stack has fewer rows than are read for it.
    bool has_above, has_below;
} box;

INLINE box find_box(const strip_parameters *p, count_t index)
{
    const long top = take_digit(&index, p->boxes_in_stack) * BOX_ROWS;
    const long column = take_digit(&index, p->stacks_in_row) * p->steps * PER_LINE;
    const long row = index * p->stack_rows + top;
    const long left = min(p->stack_rows - top, p->rows.count - row);
    return (box){row, column, min(left, (long)BOX_ROWS), top > 0, left > BOX_ROWS};
}

// The last block of a row is moved back to end with it.
INLINE long find_column(const strip_parameters *p, const box *in, long step)
{
    return inside(p->columns, in->column + step * PER_LINE, PER_LINE);
}

// Goes through the rows of one box after another.
typedef struct {
    global const source_t *source;
    long next_box, rows_left;
    box box;
    cursor at;
    long along; // The first axis of the rows.
} row_cursor;

static __attribute__((noinline)) global const source_t *take_row(row_cursor *restrict rows,
                                                                 const strip_parameters *p)
{
    const walk_axis *first = &p->axes[p->rows.first];
    if (rows->rows_left-- == 0) {
        rows->box = find_box(p, rows->next_box++);
        rows->along = seek(&rows->at, p->axes, p->rows, rows->box.row);
        rows->rows_left = BOX_ROWS - 1;
    } else if (++rows->along == first->length.value) {
        rows->along = 0;
        next_row(&rows->at, p->axes, p->rows);
    }
    return rows->source + rows->at.row.of[SOURCE] + rows->along * first->stride[SOURCE];
}

// Prefetches row by row, an order that memory serves faster than that of the blocks.
typedef struct {
    row_cursor *rows;
    size_t line, end;
} scout;

INLINE void scout_line(scout *ahead, const strip_parameters *p)
{
    if (ahead->line == ahead->end) {
        global const source_t *row = take_row(ahead->rows, p);
        row += ahead->rows->box.column;
        // A row that begins within a cache line reaches into one more.
        if ((size_t)row % LINE_BYTES) PREFETCH(row);
        ahead->line = (size_t)row + LINE_BYTES - 1;
        ahead->end = ahead->line + p->steps * LINE_BYTES;
    }
    PREFETCH(ahead->line);
    ahead->line += LINE_BYTES;
}

INLINE void scout_lines(scout *ahead, const strip_parameters *p, long lines)
{
#pragma unroll 1
    for (; lines > 0; lines--)
        scout_line(ahead, p);
}

typedef struct {
    row_cursor rows;
    global const source_t *row[STRIP_ROWS];
    long step;
} strip;

INLINE void gather_block(local block *to, strip *in, const strip_parameters *p)
{
    if (in->step == p->steps) {
#pragma unroll 1
        for (int k = 0; k < STRIP_ROWS; k++)
            in->row[k] = take_row(&in->rows, p);
        in->step = 0;
    }
    const long column = find_column(p, &in->rows.box, in->step++);
    global const source_t *from[STRIP_ROWS];
    UNROLLED (k, STRIP_ROWS)
        from[k] = in->row[k] + column;

    uint8 squares[PER_VECTOR];
#if WIDTH >= 4
    UNROLLED (v, VECTORS_PER_LINE) {
        const int at = v * PER_VECTOR;
        UNROLLED (k, PER_VECTOR)
            squares[k] = (piece)(VECTOR_AT(from[k] + at), VECTOR_AT(from[k + PER_VECTOR] + at));
        transpose_pair(squares);
        UNROLLED (k, PER_VECTOR)
            to->of[at + k] = squares[k];
    }
#else
    // Each cache line is read once, since those of a strip may not fit the cache together.
    uint8 later[PER_VECTOR];
    UNROLLED (k, PER_VECTOR) {
        squares[k] = UNALIGNED(global, 32, from[k]);
        later[k] = UNALIGNED(global, 32, from[k] + 2 * PER_VECTOR);
    }
    transpose_pair(squares);
    UNROLLED (k, PER_VECTOR) {
        to->of[k] = squares[k].lo;
        to->of[PER_VECTOR + k] = squares[k].hi;
    }
    transpose_pair(later);
    UNROLLED (k, PER_VECTOR) {
        to->of[2 * PER_VECTOR + k] = later[k].lo;
        to->of[3 * PER_VECTOR + k] = later[k].hi;
    }
#endif
}

INLINE bits64 join_pieces(local block *const *blocks, int line, int k)
{
    blocks += line * PIECES_PER_LINE;
#if WIDTH >= 4
    return (bits64)(blocks[0]->of[k], blocks[1]->of[k]);
#else
    return (bits64)(blocks[0]->of[k], blocks[1]->of[k], blocks[2]->of[k], blocks[3]->of[k]);
#endif
}

// The box before, as it leaves the stage.
typedef struct {
    box box;
    global target_t *line[RUN_LINES]; // Where the cache lines of a run go, but for their column.
    local block *blocks[STRIPS];      // Those of the present step,
    long column;                      // and their first column.
} staged_box;

INLINE void write_aligned(const staged_box *w, scout *ahead, const strip_parameters *p,
                          bool streaming)
{
#pragma unroll 1
    for (int column = 0; column < PER_LINE; column++) {
        const long offset = locate(p->axes, p->columns, w->column + column).of[TARGET];
        UNROLLED (line, RUN_LINES) {
            if (line * PER_LINE < w->box.height)
                store_line(w->line[line] + offset, join_pieces(w->blocks, line, column), streaming);
        }
        UNROLLED (line, RUN_LINES)
            scout_line(ahead, p);
    }
}

// A run after the last cache line of the one above it.
typedef struct {
    bits64 above, lines[RUN_LINES];
} joined_run;

// Writes the target's cache lines that end within the run, and parts of cache lines where no box
// adjoins.
INLINE void write_shifted(global uchar *to, local const joined_run *run, const box *of,
                          bool streaming)
{
    local const uchar *from = (local const uchar *)run->lines;
    const long bytes = of->height * WIDTH;
    long at = -(long)((size_t)to % LINE_BYTES);
    if (at < 0 && !of->has_above) {
        at = min(at + LINE_BYTES, bytes);
        write_part(to, from, at);
    }
#pragma unroll 1
    for (; at + LINE_BYTES <= bytes; at += LINE_BYTES)
        store_line(to + at, UNALIGNED(local, 64, from + at), streaming);
    if (!of->has_below) write_part(to + at, from + at, bytes - at);
}

// Several runs are joined before any is read, since a load that straddles two recent stores waits.
enum { JOINED_RUNS = PER_LINE < 16 ? PER_LINE : 16 };

INLINE void write_ragged(const staged_box *w, scout *ahead, const strip_parameters *p,
                         local bits64 *last_lines, local joined_run *runs)
{
#pragma unroll 1
    for (int first = 0; first < PER_LINE; first += JOINED_RUNS) {
#pragma unroll 1
        for (int k = 0; k < JOINED_RUNS; k++) {
            runs[k].above = last_lines[first + k];
            UNROLLED (line, RUN_LINES)
                runs[k].lines[line] = join_pieces(w->blocks, line, first + k);
            last_lines[first + k] = runs[k].lines[RUN_LINES - 1];
        }
#pragma unroll 1
        for (int k = 0; k < JOINED_RUNS; k++) {
            const long offset = locate(p->axes, p->columns, w->column + first + k).of[TARGET];
            write_shifted((global uchar *)(w->line[0] + offset), &runs[k], &w->box, p->streaming);
            UNROLLED (line, RUN_LINES)
                scout_line(ahead, p);
        }
    }
}

KERNEL_OF(1)
copy_strips(global target_t *restrict target, global const source_t *restrict source,
            strip_parameters p)
{
    local block stage[VOLUME / (STRIP_ROWS * PER_LINE)] __attribute__((aligned(LINE_BYTES)));
    local bits64 last_lines[VOLUME / BOX_ROWS];
    local joined_run runs[JOINED_RUNS];
    const long first = get_group_id(0) * p.share, end = min(first + p.share, p.count);
    if (first >= end) return;
    target += p.offset[TARGET];
    // A buffer that the user made may begin anywhere.
    const bool streams_lines = p.streaming && (size_t)target % LINE_BYTES == 0;

    row_cursor rows = {.source = source + p.offset[SOURCE], .next_box = first};
    strip in = {rows, .step = p.steps};
    scout ahead = {&rows};
    scout_lines(&ahead, &p, STRIP_ROWS * p.steps + BOX_ROWS);

    // Each box transposes the matrix of slots, which multiplies the distance between a block and
    // the next by the matrix's width, modulo the last slot.
    const long last_slot = STRIPS * p.steps - 1;
    long distance = 1;
    for (long index = first; index <= end; index++, distance = distance * p.steps % last_slot) {
        staged_box w;
        w.box = find_box(&p, max(index - 1, first));
        w.box.has_above &= index - 1 > first;
        w.box.has_below &= index < end;
#pragma unroll 1
        for (int line = 0; line < RUN_LINES; line++)
            w.line[line] = target + locate(p.axes, p.rows, w.box.row + line * PER_LINE).of[TARGET];

        for (long step = 0, slot = 0; step < p.steps; step++) {
            UNROLLED (k, STRIPS) {
                w.blocks[k] = &stage[slot];
                slot += distance - (slot + distance > last_slot ? last_slot : 0);
            }
            w.column = find_column(&p, &w.box, step);
            if (index == first)
                scout_lines(&ahead, &p, BOX_ROWS);
            else if (p.is_ragged)
                write_ragged(&w, &ahead, &p, last_lines + step * PER_LINE, runs);
            else
                write_aligned(&w, &ahead, &p, streams_lines);
#pragma unroll 1
            for (int k = 0; k < STRIPS && index < end; k++)
                gather_block(w.blocks[k], &in, &p);
        }
    }
}
