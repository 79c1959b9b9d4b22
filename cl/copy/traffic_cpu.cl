// Keeps memory busy while a box is gathered: in short bursts, the box before is written from its
// stage, and the box after is fetched into the cache.
//
// Takes from C:
//   source_t   an element of the source
//   target_t   an element of the target
// From common/run_cpu.cl:
//   UNALIGNED  a type of so many bytes that may lie at any address

// Where something lies from a box's origin: in one of the arrays, and on the stage.
typedef struct {
    long array, stage;
} place;

typedef struct {
    local const place *of;
    long count;
} place_list;

typedef struct {
    global const source_t *origin;
    place_list runs; // Those not yet begun.
    long run_bytes;
    size_t line, end;
} fetcher;

typedef struct {
    global target_t *origin;
    local const target_t *stage;
    place_list rows; // Those not yet begun.
    long row_length, row_step;
    bool streaming;
    global uchar *to; // Where the whole cache lines of the present row end,
    local const uchar *from;
    long lines; // and how many are left.
} writer;

typedef struct {
    fetcher next;
    writer previous;
} traffic;

enum { BURST_LINES = 8, GROUP_LINES = 4, ROWS_AHEAD = 4 };

INLINE void fetch_lines(fetcher *f, long lines)
{
    size_t line = f->line, end = f->end;
#pragma unroll 1
    while (lines > 0) {
        if (line >= end) {
            if (f->runs.count == 0) break;
            f->runs.count--;
            line = (size_t)(f->origin + f->runs.of++->array);
            end = line + f->run_bytes;
            line -= line % LINE_BYTES;
        }
        if (line + (GROUP_LINES - 1) * LINE_BYTES < end) {
            UNROLLED (k, GROUP_LINES)
                PREFETCH(line + k * LINE_BYTES);
            line += GROUP_LINES * LINE_BYTES;
            lines -= GROUP_LINES;
        } else {
            PREFETCH(line);
            line += LINE_BYTES;
            lines--;
        }
    }
    f->line = line;
    f->end = end;
}

#define MOVE_PIECE(bytes, offset)                                                                  \
    UNALIGNED(global, bytes, to + (offset)) = UNALIGNED(local, bytes, from + (offset))

// Less than a cache line, as pieces that may overlap.
INLINE void write_part(global uchar *to, local const uchar *from, long bytes)
{
    if (bytes == 0) return;
    if (bytes >= 16) {
        const long inner = bytes / 32 * 16;
        MOVE_PIECE(16, 0);
        MOVE_PIECE(16, inner);
        MOVE_PIECE(16, bytes - 16 - inner);
        MOVE_PIECE(16, bytes - 16);
    } else if (bytes >= 4) {
        const long inner = bytes / 8 * 4;
        MOVE_PIECE(4, 0);
        MOVE_PIECE(4, inner);
        MOVE_PIECE(4, bytes - 4 - inner);
        MOVE_PIECE(4, bytes - 4);
    } else {
        to[0] = from[0];
        to[bytes / 2] = from[bytes / 2];
        to[bytes - 1] = from[bytes - 1];
    }
}

// Writes all of the next row but its whole cache lines.
INLINE void begin_row(writer *w)
{
    global target_t *to = w->origin + w->rows.of->array;
    local const target_t *from = w->stage + w->rows.of->stage;
    w->rows.of++;
    w->rows.count--;
    if (w->row_step != 1) {
#pragma unroll 1
        for (long i = 0; i < w->row_length; i++)
            to[i * w->row_step] = from[i];
        return;
    }

    const long bytes = w->row_length * sizeof(target_t);
    const long head = min(bytes, (long)(-(size_t)to % LINE_BYTES));
    const long tail = (bytes - head) % LINE_BYTES;
    w->to = (global uchar *)to + bytes - tail;
    w->from = (local const uchar *)from + bytes - tail;
    w->lines = (bytes - head) / LINE_BYTES;
    if (!(head | tail)) return;

    write_part((global uchar *)to, (local const uchar *)from, head);
    write_part(w->to, w->from, tail);
    // A cache line that is only partly written has to be read first.
    if (w->rows.count > ROWS_AHEAD) {
        to = w->origin + w->rows.of[ROWS_AHEAD].array;
        if ((size_t)to % LINE_BYTES) PREFETCH(to);
        if ((size_t)(to + w->row_length) % LINE_BYTES) PREFETCH(to + w->row_length);
    }
}

INLINE void write_lines(writer *w, long lines)
{
    while (lines > 0) {
        if (w->lines == 0) {
            if (w->rows.count == 0) return;
            begin_row(w);
        }
        const long count = min(lines, w->lines);
        global uchar *to = w->to - w->lines * LINE_BYTES;
        local const uchar *from = w->from - w->lines * LINE_BYTES;
        w->lines -= count;
        if (w->streaming) {
#pragma unroll 4
            for (long i = 0; i < count; i++)
                store_line(to + i * LINE_BYTES, UNALIGNED(local, 64, from + i * LINE_BYTES), true);
        } else {
#pragma unroll 1
            for (long i = 0; i < count; i++)
                store_line(to + i * LINE_BYTES, UNALIGNED(local, 64, from + i * LINE_BYTES), false);
        }
        lines -= max(count, 1L);
    }
}

static __attribute__((noinline)) void move_burst(traffic *t)
{
    fetch_lines(&t->next, BURST_LINES);
    write_lines(&t->previous, BURST_LINES);
}

INLINE void finish_traffic(traffic *t)
{
    while (t->previous.lines || t->previous.rows.count || t->next.runs.count ||
           t->next.line < t->next.end)
        move_burst(t);
}
