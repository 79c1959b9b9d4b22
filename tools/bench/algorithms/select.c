// Top-k and medians.
#include "bench/algorithms/algorithm.h"

#include <ndcl_sort.h>

enum { TOP = 50 };

static exit_status make_values(trial *t)
{
    return add_normal(t, t->shape, t->pattern);
}

// One line of a matrix along the trial's axis, or all of a vector.
typedef struct {
    const float *first;
    int64_t length, stride;
} host_line;

static int64_t count_lines(const trial *t)
{
    return t->shape.rank == 1 ? 1 : t->shape.length[1 - t->axis];
}

static host_line find_line(const trial *t, int64_t line)
{
    const float *x = t->host[0];
    const int64_t length = t->shape.length[t->axis];
    return t->axis ? (host_line){x + line * length, length, 1}
                   : (host_line){x + line, length, count_lines(t)};
}

static ndcl_status top(trial *t)
{
    return ndcl_top_k(t->stream, ndcl_new(&t->result[0]), ndcl_new(&t->result[1]), t->input[0], TOP,
                      t->axis, NULL);
}

static bool precedes(host_line x, int64_t a, int64_t b)
{
    const float first = x.first[a * x.stride], second = x.first[b * x.stride];
    return first > second || (first == second && a < b);
}

// The picks are in order, and no other element precedes the last.
static bool holds_top(host_line x, const float *values, const int64_t *indices)
{
    for (int i = 0; i < TOP; i++) {
        if (indices[i] < 0 || indices[i] >= x.length) return false;
        if (values[i] != x.first[indices[i] * x.stride]) return false;
        if (i > 0 && !precedes(x, indices[i - 1], indices[i])) return false;
    }
    int64_t before = 0;
    for (int64_t i = 0; i < x.length; i++)
        before += precedes(x, i, indices[TOP - 1]);
    return before == TOP - 1;
}

static void *fetch_line(trial *t, int which, int64_t line)
{
    const ndcl_array result = t->result[which];
    return fetch(t, t->shape.rank == 1 ? result : ndcl_select(result, 1 - t->axis, line));
}

static exit_status check_top(trial *t)
{
    ndcl_shape shape = t->shape;
    shape.length[t->axis] = TOP;
    TRY(expect_result(t, 0, NDCL_F32, shape));
    TRY(expect_result(t, 1, NDCL_I64, shape));
    for (int i = 0; i < SAMPLES && i < count_lines(t); i++) {
        const int64_t line = sample_below(i, count_lines(t));
        const float *values = fetch_line(t, 0, line);
        const int64_t *indices = fetch_line(t, 1, line);
        if (!values || !indices) return FAILED;
        if (!holds_top(find_line(t, line), values, indices)) return WRONG(t, "line", line);
    }
    return SUCCEEDED;
}

static ndcl_status median(trial *t)
{
    return ndcl_median(t->stream, ndcl_new(&t->result[0]), t->input[0], NDCL_AXES(t->axis), NULL);
}

// The middle two elements must be the median itself, or its nearest neighbours.
static bool is_median(host_line x, float found)
{
    int64_t below = 0, above = 0;
    float under = -INFINITY, over = INFINITY;
    for (int64_t i = 0; i < x.length; i++) {
        const float value = x.first[i * x.stride];
        below += value < found;
        above += value > found;
        under = value < found && value > under ? value : under;
        over = value > found && value < over ? value : over;
    }
    if (2 * below > x.length || 2 * above > x.length) return false;
    const float lower = 2 * below == x.length ? under : found;
    const float upper = 2 * above == x.length ? over : found;
    return (lower + upper) / 2 == found;
}

static exit_status check_median(trial *t)
{
    const int64_t lines = count_lines(t);
    TRY(expect_result(t, 0, NDCL_F32, t->shape.rank == 1 ? (ndcl_shape){0} : NDCL_SHAPE(lines)));
    const float *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int i = 0; i < SAMPLES && i < lines; i++) {
        const int64_t line = sample_below(i, lines);
        if (!is_median(find_line(t, line), found[line])) return WRONG(t, "element", line);
    }
    return SUCCEEDED;
}

#define TOP_K make_values, top, check_top, .variants = ALL_EQUAL | ALREADY_SORTED | FEW_VALUES
#define MEDIAN                                                                                     \
    make_values, median, check_median, .variants = ALL_EQUAL | ALREADY_SORTED | FEW_VALUES

const algorithm select_algorithms[] = {
    {"top.rows", TOP_K, SHAPE(1024, 1 << 17), .axis = 1},
    {"top.flat", TOP_K, SHAPE(1 << 27)},
    {"median.columns", MEDIAN, SHAPE(1000, 1 << 17), .shrinks = 1},
    {"median.flat", MEDIAN, SHAPE(1 << 27)},
    {"median.tiny", MEDIAN, SHAPE(1 << 24, 9), .axis = 1},
    {"median.long", MEDIAN, SHAPE(128, 1 << 20), .axis = 1},
    {0},
};
