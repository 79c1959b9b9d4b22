// Here a rectangle has m rows and n columns, with m <= n. A tall one takes the same moves
// backwards.
#include "families/rearrange/rectangle.h"

#include "base/integers.h"

#define AT(offset, ...) ((move_side){false, offset, {__VA_ARGS__}})
#define ASIDE(offset, ...) ((move_side){true, offset, {__VA_ARGS__}})
#define BOX(...) ((int64_t[MOVE_RANK]){__VA_ARGS__})

// An unused axis has length 0 in `length`, which is why no move may be empty along its first.
static void add_move(move_list *moves, const int64_t *length, move_side to, move_side from)
{
    if (!length[0]) return;
    move *added = &moves->at[moves->count++];
    *added = (move){.to = to, .from = from};
    for (int axis = 0; axis < MOVE_RANK; axis++)
        added->length[axis] = larger(length[axis], 1);
}

// Below its `top` rows, the rectangle is k by k tiles of h rows and w columns, and a few more
// columns. A band of the result is a column of tiles. Turning the grid gathers each such column in
// one row of tiles, just after the place of its band. So the bands can then be written in order,
// each over what the one before has read. The edges wait in scratch memory.
static void move_by_bands(move_list *moves, int64_t m, int64_t n, int64_t k)
{
    const int64_t h = m / k, w = n / k, top = m - k * h, left = (k - 1) * w, right = n - left;
    const int64_t grid = top * n, band = h * n;
    add_move(moves, BOX(top, n), ASIDE(0, n, 1), AT(0, n, 1));
    add_move(moves, BOX(k * h, right), ASIDE(grid, right, 1), AT(grid + left, n, 1));

    add_move(moves, BOX(k - 1, h, w), AT(grid + band + left, band, n, 1), AT(grid, w, n, 1));
    add_move(moves, BOX(k - 1, h, k - 1, w), AT(grid + band, band, n, w, 1),
             AT(grid + (k - 1) * band, w, n, -band, 1));
    for (int64_t j = 0; j < k - 1; j++)
        add_move(moves, BOX(w, k, h), AT(j * w * m + top, m, h, 1),
                 AT(grid + (j + 1) * band + left, 1, -w, n));

    add_move(moves, BOX(top, n), AT(0, 1, m), ASIDE(0, n, 1));
    add_move(moves, BOX(k * h, right), AT(left * m + top, 1, m), ASIDE(grid, right, 1));
}

static int64_t scratch_of_bands(int64_t m, int64_t n, int64_t k)
{
    return k > m ? INT64_MAX : m * n - m / k * k * (k - 1) * (n / k);
}

// For too few rows to make bands. A chunk is w columns, and there are k, a multiple of m. Swapping
// squares gathers each chunk's rows in one slot. The slots are then transposed into their chunks'
// places, cycle by cycle. Each row has s columns more than its slots, which shifts the later slots.
// So the first s columns of each chunk, which would land on another's slot, wait in scratch memory.
static void move_by_chunks(move_list *moves, int64_t m, int64_t n, int64_t k)
{
    const int64_t w = n / k, s = n - k * w, in_row = k / m, chunk = m * w;
    const move_side heads = ASIDE(0, 1, s * m, s), first = ASIDE((k + 1) * s * m, m, 1);
    add_move(moves, BOX(s, k + 1, m), heads, AT(0, 1, w, n));
    add_move(moves, BOX(m, in_row, m, w), AT(0, n, chunk, w, 1), AT(0, w, chunk, n, 1));

#define SLOT(number) AT((number) / in_row * n + (number) % in_row * chunk + s, 1, w)
    bool is_placed[MAX_PARTS] = {0};
    for (int64_t start = 0; start < k; start++) {
        if (!is_placed[start]) add_move(moves, BOX(w - s, m), first, SLOT(start));
        for (int64_t place = start; !is_placed[place];) {
            const int64_t slot = place % m * in_row + place / m;
            add_move(moves, BOX(w - s, m), AT(place * chunk + s * m, m, 1),
                     slot == start ? first : SLOT(slot));
            is_placed[place] = true;
            place = slot;
        }
    }
    add_move(moves, BOX(s, k + 1, m), AT(0, m, chunk, 1), heads);
}

static int64_t scratch_of_chunks(int64_t m, int64_t n, int64_t k)
{
    return k % m || n % k >= n / k ? INT64_MAX : m * (n % k * k + n / k);
}

static void consider(rectangle_plan *best, rectangle_method method, int64_t parts, int64_t scratch)
{
    if (scratch < best->scratch)
        *best = (rectangle_plan){best->rows, best->columns, method, parts, scratch};
}

rectangle_plan plan_rectangle(int64_t rows, int64_t columns, int64_t room)
{
    const int64_t m = smaller(rows, columns), n = larger(rows, columns);
    rectangle_plan best = {rows, columns, THROUGH_SCRATCH, .scratch = m * n};
    if (m == n) consider(&best, AS_SQUARE, 0, 0);
    for (int64_t k = 2; k <= MAX_PARTS && best.scratch > room; k++) {
        consider(&best, BY_BANDS, k, scratch_of_bands(m, n, k));
        consider(&best, BY_CHUNKS, k, scratch_of_chunks(m, n, k));
    }
    return best;
}

static void take_backwards(move_list *moves)
{
    for (move *a = moves->at, *b = a + moves->count - 1; a <= b; a++, b--) {
        const move early = *a, late = *b;
        *a = late;
        a->to = late.from;
        a->from = late.to;
        *b = early;
        b->to = early.from;
        b->from = early.to;
    }
}

void list_moves(move_list *moves, const rectangle_plan *plan)
{
    const int64_t m = smaller(plan->rows, plan->columns), n = larger(plan->rows, plan->columns);
    moves->count = 0;
    switch (plan->method) {
    case AS_SQUARE:
        add_move(moves, BOX(m, m), AT(0, m, 1), AT(0, 1, m));
        break;
    case THROUGH_SCRATCH:
        add_move(moves, BOX(n, m), ASIDE(0, m, 1), AT(0, 1, n));
        add_move(moves, BOX(n, m), AT(0, m, 1), ASIDE(0, m, 1));
        break;
    case BY_BANDS:
        move_by_bands(moves, m, n, plan->parts);
        break;
    case BY_CHUNKS:
        move_by_chunks(moves, m, n, plan->parts);
        break;
    }
    if (plan->rows > plan->columns) take_backwards(moves);
}
