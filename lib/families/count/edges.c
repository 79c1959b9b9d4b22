#include "families/count/edges.h"

#include "base/integers.h"
#include "base/status.h"
#include "view/scalar.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Past this, the nearest edge to a guess may not be the only one in doubt.
#define MAX_DOUBT 0.25

ndcl_status make_even_edges(edge_list *edges, int64_t bins, double low, double high)
{
    if (bins < 1)
        return FAIL(NDCL_ERROR_ARGUMENT, "bins is %" PRId64 ", but must be positive", bins);
    if (!isfinite(high - low))
        return FAIL(NDCL_ERROR_ARGUMENT, "the range from %g to %g is not finite", low, high);
    if (low > high)
        return FAIL(NDCL_ERROR_ARGUMENT, "low is %g, which is above high, %g", low, high);
    const double margin = low == high ? 0.5 : 0;
    *edges = (edge_list){NULL, bins, low - margin, high + margin};
    return NDCL_OK;
}

// There may be millions of edges, so the usual types take no detour through a scalar.
static inline scalar_value read_element(const void *elements, int type, int64_t index)
{
    if (type == NDCL_F32) return (scalar_value){.real = ((const float *)elements)[index]};
    if (type == NDCL_F64) return (scalar_value){.real = ((const double *)elements)[index]};
    if (type == NDCL_I32) return integer_value((uint64_t)((const int32_t *)elements)[index], true);
    if (type == NDCL_I64) return integer_value(((const uint64_t *)elements)[index], true);
    const ndcl_array scalar =
        ndcl_scalar((ndcl_type)type, (const char *)elements + index * describe_type(type)->width);
    return read_scalar(&scalar);
}

static inline double round_to(double value, int type)
{
    return type == NDCL_F32 ? (float)value : type == NDCL_F16 ? round_float(value, type) : value;
}

static inline uint64_t bits_of(scalar_value value, int type)
{
    const union {
        float real;
        uint32_t bits;
    } single = {(float)value.real};
    if (type == NDCL_F32) return single.bits;
    uint64_t bits[2];
    store_value(bits, value, type);
    return bits[0];
}

// Even edges are those of NumPy's linspace, which it rounds to the type of a float source.
static inline scalar_value edge_at(const edge_list *edges, int type, int64_t index)
{
    const ndcl_array *listed = edges->listed;
    if (listed)
        return read_element(listed->payload.host, listed->type,
                            listed->offset + index * listed->strides[0]);

    // The product is rounded before the sum, which a fused instruction would not do.
    const volatile double rise = (double)index * ((edges->high - edges->low) / (double)edges->bins);
    const double edge = index == edges->bins ? edges->high : rise + edges->low;
    return (scalar_value){.real = round_to(edge, type)};
}

static bool is_less(scalar_value a, scalar_value b)
{
    return a.real < b.real ||
           (a.real == b.real && a.is_integer && b.is_integer && a.integer < b.integer);
}

static ndcl_status check_order(const edge_list *edges, int type, int64_t index, scalar_value before,
                               scalar_value edge)
{
    if (!edges->listed && index && !is_less(before, edge))
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "%" PRId64
                    " bins from %g to %g are too narrow for %s to tell their edges apart",
                    edges->bins, edges->low, edges->high,
                    describe_type(is_inexact(type) ? type : NDCL_F64)->name);
    if (isnan(edge.real)) return FAIL(NDCL_ERROR_ARGUMENT, "edges[%" PRId64 "] is NaN", index);
    if (index && is_less(edge, before))
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "edges[%" PRId64 "] is %s, which is less than the edge before it, %s", index,
                    format_value(edge, 17).text, format_value(before, 17).text);
    return NDCL_OK;
}

// The bits of the nearest float that is not below the edge, or with a `direction` of -1 not above.
static uint64_t float_beside(double edge, int direction, int type)
{
    const double nearest = round_to(edge, type);
    const uint64_t bits = bits_of((scalar_value){.real = nearest}, type);
    const bool falls_short = direction > 0 ? nearest < edge : nearest > edge;
    return bits + (uint64_t)(falls_short ? signbit(nearest) ? -direction : direction : 0);
}

// The same for an integer, which may be out of any type's range. NumPy compares it with a float as
// f64, so integers past 2^53 count as the double that they round to.
static scalar_value integer_beside(scalar_value edge, int direction, bool is_exact)
{
    if (is_exact) return edge;
    const double whole = direction > 0 ? ceil(edge.real) : floor(edge.real);
    if (fabs(whole) < 0x1p53 || whole < -0x1p63 || whole > 0x1p64) return real_value(whole);

    const uint64_t half_gap =
        (uint64_t)(fabs(whole - nextafter(whole, -direction * (double)INFINITY)) / 2);
    // The integers beyond these two would wrap round.
    if (whole == 0x1p64 && direction < 0) return real_value(whole);
    if (whole == -0x1p63 && direction > 0) return real_value(whole);
    const uint64_t middle = real_value(whole).integer - (uint64_t)direction * half_gap;
    const scalar_value tie = integer_value(middle, whole < 0);
    return tie.real == whole ? tie : integer_value(middle + (uint64_t)direction, whole < 0);
}

// Saturates. `*side` is -1 or 1 if the value is below or above the type's range, and otherwise 0.
static uint64_t fit_integer(scalar_value value, int type, int *side)
{
    const type_info *info = describe_type(type);
    const uint64_t greatest = UINT64_MAX >> (64 - info->digits);
    *side = fit_value(&value, type) ? 0 : value.real < 0 ? -1 : 1;
    return !*side                        ? value.integer
           : *side > 0                   ? greatest
           : info->class == CLASS_SIGNED ? ~greatest
                                         : 0;
}

// Sets `*reached` to the number of bins that some value of the type may fall in, from the first on.
static ndcl_status fill_table(const edge_list *edges, int type, char *table, int64_t *reached)
{
    const int64_t width = describe_type(type)->width;
    const bool is_exact = edges->listed && !is_inexact(promote_types(edges->listed->type, type));
    scalar_value before = {0};
    *reached = edges->bins;
    for (int64_t index = 0; index <= edges->bins; index++) {
        const scalar_value edge = edge_at(edges, type, index);
        if (!(edge.real > before.real)) TRY(check_order(edges, type, index, before, edge));
        before = edge;

        int side = 0;
        const int direction = index < edges->bins ? 1 : -1;
        const uint64_t bits =
            is_inexact(type) ? float_beside(edge.real, direction, type)
                             : fit_integer(integer_beside(edge, direction, is_exact), type, &side);
        if (side == direction) *reached = direction > 0 ? smaller(*reached, index) : 0;
        // The next edge overwrites the bytes that this one does not need.
        memcpy(table + index * width, &bits, sizeof bits);
    }
    return NDCL_OK;
}

bin_finder search_all_edges(int64_t bins)
{
    return (bin_finder){BIN_BY_SEARCH, bins, .reach = bins};
}

static double distance_from(scalar_value origin, scalar_value value, int type)
{
    return is_inexact(type) ? value.real - origin.real : (double)(value.integer - origin.integer);
}

// How far exact guesses overshoot an edge's number for values before that edge, and fall short of
// it for those past it. A guess rises with the value, so only the two values beside each edge
// matter.
typedef struct {
    double over, under;
} guess_errors;

static guess_errors measure_guesses(const void *table, int type, int64_t bins, double scale,
                                    double bias)
{
    const scalar_value origin = read_element(table, type, 0);
    const double unit = is_inexact(type) ? 0 : scale;
    guess_errors worst = {-MAX_DOUBT, -MAX_DOUBT};
    for (int64_t index = 0; index <= bins; index++) {
        const double distance = distance_from(origin, read_element(table, type, index), type);
        const double past = distance * scale + bias - (double)index + (index == bins ? unit : 0);
        // Kernels put integers below the origin outside all bins without guessing.
        const bool has_before = distance > 0 || index == bins || is_inexact(type);
        if (has_before && past - unit > worst.over) worst.over = past - unit;
        if (-past > worst.under) worst.under = -past;
    }
    return worst;
}

// Guesses as if the edges were even, and lets the worst error decide how far to trust that.
static bin_finder choose_finder(const edge_list *edges, int type, const void *table, int64_t bins)
{
    const int real = guess_type(type);
    const scalar_value origin = read_element(table, type, 0),
                       last = read_element(table, type, bins);
    const double low = edge_at(edges, type, 0).real, high = edge_at(edges, type, edges->bins).real;
    const double scale = round_float((double)edges->bins / (high - low), real);
    const double least = real == NDCL_F64 ? DBL_MIN : FLT_MIN;
    if (!bins || !isfinite(scale) || scale < least || is_less(last, origin) ||
        !isfinite(round_float(distance_from(origin, last, type), real)))
        return search_all_edges(bins);

    const double bias = (origin.real - low) * scale;
    const guess_errors worst = measure_guesses(table, type, bins, scale, bias);
    // A kernel rounds a few times, and may take a denormal distance for zero.
    const double rounding = 3 * FLT_EPSILON * ((double)bins + fabs(bias) + 1) + least * scale;
    const double doubt = (worst.over + worst.under) / 2 + rounding;
    if (!(doubt < (double)bins)) return search_all_edges(bins);
    return (bin_finder){doubt <= MAX_DOUBT ? BIN_BY_GUESS : BIN_BY_SEARCH,
                        bins,
                        .origin = bits_of(origin, value_type(type)),
                        .scale = bits_of(real_value(scale), real),
                        .bias = (float)(bias + (worst.under - worst.over) / 2),
                        .doubt = (float)doubt,
                        .reach = (int64_t)ceil(fmax(doubt, 0)) + 1};
}

ndcl_status tabulate_edges(const edge_list *edges, int type, char **table, bin_finder *finder)
{
    *table = calloc(1, (size_t)(edges->bins * describe_type(type)->width) + sizeof(uint64_t));
    if (!*table) return OUT_OF_HOST_MEMORY();
    int64_t reached;
    TRY(fill_table(edges, type, *table, &reached));
    *finder = choose_finder(edges, type, *table, reached);
    return NDCL_OK;
}
