#include "cli/files/netcdf/region.h"

#include "cli/files/netcdf/numbers.h"

#include <stdlib.h>
#include <string.h>

enum {
    SPAN_BYTES = 1 << 16,
    MAX_CHUNKS = 512, // In one call: HDF5 spends some KiB on each, however small it is.
};

// A region in netCDF's terms, and the place for its first element.
typedef struct {
    const variable *v;
    size_t start[NDCL_MAX_RANK], count[NDCL_MAX_RANK];
    ptrdiff_t step[NDCL_MAX_RANK];
    char *target;
    uint64_t fill; // Holds the element that stands where nothing was written.
} slab;

// Reads stretches of one row, and picks the elements out of them.
static int read_strided_row(slab *s, int axis)
{
    const size_t size = s->v->element_size, step = (size_t)s->step[axis];
    const size_t first = s->start[axis], count = s->count[axis];
    const size_t batch = (SPAN_BYTES / size - 1) / step + 1;
    _Alignas(max_align_t) char span[SPAN_BYTES];
    for (size_t done = 0; done < count; done += batch) {
        const size_t wanted = count - done < batch ? count - done : batch;
        s->start[axis] = first + done * step;
        s->count[axis] = (wanted - 1) * step + 1;
        NC_TRY(nc_get_vara(s->v->group, s->v->id, s->start, s->count, span));
        for (size_t i = 0; i < wanted; i++, s->target += size)
            memcpy(s->target, span + i * step * size, size);
    }
    s->start[axis] = first;
    s->count[axis] = count;
    return NC_NOERR;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static int read_runs(slab *s, int axis)
{
    const int rank = (int)s->v->shape.rank;
    bool is_dense = true;
    size_t bytes = s->v->element_size;
    for (int inner = axis; inner < rank; inner++) {
        is_dense = is_dense && s->step[inner] == 1;
        bytes *= s->count[inner];
    }
    if (is_dense) {
        s->target += bytes;
        return nc_get_vara(s->v->group, s->v->id, s->start, s->count, s->target - bytes);
    }
    if (axis == rank - 1) return read_strided_row(s, axis);

    const size_t first = s->start[axis], count = s->count[axis];
    s->count[axis] = 1;
    for (size_t i = 0; i < count; i++) {
        s->start[axis] = first + i * (size_t)s->step[axis];
        NC_TRY(read_runs(s, axis + 1));
    }
    s->start[axis] = first;
    s->count[axis] = count;
    return NC_NOERR;
}

static size_t count_of(const slab *s)
{
    size_t count = 1;
    for (int axis = 0; axis < s->v->shape.rank; axis++)
        count *= s->count[axis];
    return count;
}

static void repeat(char *target, size_t bytes, const void *element, size_t size)
{
    memcpy(target, element, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(target + done, target, done < bytes - done ? done : bytes - done);
}

static void fill_slab(const slab *s)
{
    repeat(s->target, count_of(s) * s->v->element_size, &s->fill, s->v->element_size);
}

// How a NetCDF-4 variable is cut up in its file, and how its elements lie in the target.
typedef struct {
    size_t chunk[NDCL_MAX_RANK];
    size_t pitch[NDCL_MAX_RANK]; // In bytes.
} layout;

static int describe_layout(const slab *s, layout *l)
{
    int storage;
    NC_TRY(nc_inq_var_chunking(s->v->group, s->v->id, &storage, l->chunk));
    size_t pitch = s->v->element_size;
    for (int axis = (int)s->v->shape.rank - 1; axis >= 0; pitch *= s->count[axis--]) {
        l->pitch[axis] = pitch;
        if (storage != NC_CHUNKED || !l->chunk[axis]) l->chunk[axis] = SIZE_MAX;
    }
    return NC_NOERR;
}

// One call. Its elements come packed, and are moved apart if the target's rows are longer.
static int read_box(const slab *s, const layout *l)
{
    int outer = (int)s->v->shape.rank;
    size_t run = s->v->element_size;
    while (outer && (l->pitch[outer - 1] == run || s->count[outer - 1] == 1))
        run *= s->count[--outer];
    if (!outer) return nc_get_vars(s->v->group, s->v->id, s->start, s->count, s->step, s->target);

    const size_t runs = count_of(s) * s->v->element_size / run;
    char *packed = malloc(runs * run);
    if (!packed) return NC_ENOMEM;
    repeat(packed, runs * run, &s->fill, s->v->element_size);
    const int status = nc_get_vars(s->v->group, s->v->id, s->start, s->count, s->step, packed);
    for (size_t i = 0; !status && i < runs; i++) {
        size_t offset = 0, rest = i;
        for (int axis = outer - 1; axis >= 0; rest /= s->count[axis--])
            offset += rest % s->count[axis] * l->pitch[axis];
        memcpy(s->target + offset, packed + i * run, run);
    }
    free(packed);
    return status;
}

// Halves the slab between chunks, so that none is unzipped twice, until each half has few.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the number of chunks.
static int read_boxes(const slab *s, const layout *l, size_t max_chunks)
{
    size_t chunks = 1, boundary = 0;
    int cut = 0;
    for (int axis = (int)s->v->shape.rank - 1; axis >= 0; axis--) {
        const size_t end = s->start[axis] + (s->count[axis] - 1) * (size_t)s->step[axis];
        const size_t first = s->start[axis] / l->chunk[axis], last = end / l->chunk[axis];
        if (first == last) continue;
        chunks *= last - first < s->count[axis] ? last - first + 1 : s->count[axis];
        cut = axis;
        boundary = (first + (last - first + 1) / 2) * l->chunk[axis];
    }
    if (chunks <= max_chunks) return read_box(s, l);

    slab front = *s, back = *s;
    front.count[cut] = (boundary - s->start[cut] - 1) / (size_t)s->step[cut] + 1;
    back.count[cut] -= front.count[cut];
    back.start[cut] += front.count[cut] * (size_t)s->step[cut];
    back.target += front.count[cut] * l->pitch[cut];
    NC_TRY(read_boxes(&front, l, max_chunks));
    return read_boxes(&back, l, max_chunks);
}

// A variable may end before an unlimited dimension does. netCDF-C does not tell where, and answers
// a read past that end with the real elements first and fill values after them. That is their order
// only if the slab's outermost axis is the one unlimited axis, and has no step.
static bool may_be_misread(const slab *s)
{
    int unlimited = 0;
    size_t rows = 1;
    for (int axis = 0; axis < s->v->shape.rank; rows *= s->count[axis++]) {
        if (!is_unlimited(s->v->group, s->v->dimensions[axis])) continue;
        if (unlimited++ || (s->count[axis] > 1 && (rows > 1 || s->step[axis] > 1))) return true;
    }
    return false;
}

static bool is_all_fill(const slab *s)
{
    for (size_t i = 0, count = count_of(s); i < count; i++)
        if (memcmp(s->target + i * s->v->element_size, &s->fill, s->v->element_size) != 0)
            return false;
    return true;
}

// Drops the last indices along `axis` while they hold only fill values. What remains lies within
// the variable, and this test does not mind in which order the elements come.
static int trim_axis(slab *s, int axis)
{
    // With a step along an unlimited axis, netCDF-C may also skip the last real index.
    slab layer = *s;
    for (int other = 0; other < s->v->shape.rank; other++) {
        if (!is_unlimited(s->v->group, s->v->dimensions[other])) continue;
        layer.count[other] = other == axis ? 1 : (s->count[other] - 1) * (size_t)s->step[other] + 1;
        layer.step[other] = 1;
    }
    layout l;
    NC_TRY(describe_layout(&layer, &l));
    layer.target = calloc(count_of(&layer), s->v->element_size);
    int status = layer.target ? NC_NOERR : NC_ENOMEM;
    for (; !status && s->count[axis]; s->count[axis]--) {
        layer.start[axis] = s->start[axis] + (s->count[axis] - 1) * (size_t)s->step[axis];
        fill_slab(&layer);
        status = read_boxes(&layer, &l, MAX_CHUNKS);
        if (!status && !is_all_fill(&layer)) break;
    }
    free(layer.target);
    return status;
}

static int read_chunked(slab *s)
{
    const variable *v = s->v;
    layout l;
    NC_TRY(describe_layout(s, &l));
    const bool needs_care = may_be_misread(s);
    if (v->type == NC_STRING) {
        // Pointers cannot be compared with a fill value, but a read of one element is always right.
        for (int axis = 0; needs_care && axis < v->shape.rank; axis++)
            l.chunk[axis] = 1;
        return read_boxes(s, &l, needs_care ? 1 : MAX_CHUNKS);
    }

    // Where a variable that is not filled was never written, HDF5 leaves the target as it is.
    int is_unfilled = false;
    if (type_from_netcdf(v->type))
        store_number(type_from_netcdf(v->type), default_fill(v->type), &s->fill);
    nc_inq_var_fill(v->group, v->id, &is_unfilled, &s->fill);
    if (needs_care || is_unfilled) fill_slab(s);
    for (int axis = 0; needs_care && axis < v->shape.rank; axis++) {
        if (is_unlimited(v->group, v->dimensions[axis])) NC_TRY(trim_axis(s, axis));
        if (!s->count[axis]) return NC_NOERR;
    }
    return read_boxes(s, &l, MAX_CHUNKS);
}

int read_region(const variable *v, const region *part, void *target)
{
    slab s = {.v = v, .target = target};
    for (int axis = 0; axis < v->shape.rank; axis++) {
        if (!part->shape.length[axis]) return NC_NOERR;
        s.start[axis] = (size_t)part->start[axis];
        s.count[axis] = (size_t)part->shape.length[axis];
        s.step[axis] = part->step[axis];
    }
    // Given a step, netCDF-C reads a classic file one element at a time.
    int format;
    NC_TRY(nc_inq_format_extended(v->group, &format, NULL));
    return format == NC_FORMATX_NC3 ? read_runs(&s, 0) : read_chunked(&s);
}
