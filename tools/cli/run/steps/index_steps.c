#include "cli/run/steps/index_steps.h"

#include "cli/run/missing/gaps.h"
#include "cli/run/missing/mask.h"
#include "cli/run/steps/arguments.h"

#include <inttypes.h>
#include <ndcl_index.h>
#include <stdlib.h>

// The places that a step keeps of some neighbouring axes, and the axes that they get instead.
typedef struct {
    int first, covered;
    ndcl_shape shape;
    int64_t *indices; // They count through the covered axes in row-major order. To be freed.
} choice;

// A step's file of indices or bools. Rehearsals read it too, since it decides the result's shape.
typedef struct {
    input file;
    ndcl_array elements; // Row-major, on the host.
    findings found;
    host_buffer buffer, copy;
} chooser;

static int64_t count_of(const choice *c)
{
    return ndcl_count(stand_in(NDCL_BOOL, c->shape));
}

static exit_status allocate_indices(choice *c)
{
    c->indices = calloc((size_t)count_of(c) + 1, sizeof *c->indices);
    return c->indices ? SUCCEEDED : OUT_OF_MEMORY();
}

// Whether the choice leaves one axis or none in place of a NetCDF dimension.
static bool has_coordinates(const workpiece *work, const choice *c)
{
    const int dimension = dimension_along(&work->trace, c->first);
    return c->covered == 1 && c->shape.rank <= 1 && dimension >= 0 &&
           *work->source->names[dimension];
}

// Whether anything on the host must follow the elements.
static bool needs_indices(const workpiece *work, const choice *c)
{
    return work->stream && (work->mask || has_coordinates(work, c));
}

// Has the trace and the mask follow the choice, and gives the result's shape.
static exit_status follow(const step *s, workpiece *work, const choice *c, ndcl_shape *result)
{
    const ndcl_shape before = ndcl_shape_of(work->view);
    const int added = (int)c->shape.rank - c->covered, end = c->first + c->covered;
    if (before.rank + added > NDCL_MAX_RANK)
        return REFUSE(s, "the result would have more than %d axes", NDCL_MAX_RANK);

    const bool is_followed = has_coordinates(work, c);
    int destination[NDCL_MAX_RANK];
    *result = (ndcl_shape){.rank = before.rank + added};
    for (int axis = 0; axis < before.rank; axis++) {
        destination[axis] = axis < c->first ? axis : axis >= end ? axis + added : AXIS_LOST;
        if (destination[axis] >= 0) result->length[destination[axis]] = before.length[axis];
    }
    for (int axis = 0; axis < c->shape.rank; axis++)
        result->length[c->first + axis] = c->shape.length[axis];
    if (is_followed) destination[c->first] = c->shape.rank ? c->first : AXIS_SELECTED;
    if (!is_addressable((ndcl_type)work->view.type, *result))
        return REFUSE(s, "the result's size overflows as %s",
                      ndcl_type_name((ndcl_type)work->view.type));

    if (work->stream && is_followed &&
        !trace_indices(&work->trace, c->first, c->indices, count_of(c)))
        return OUT_OF_MEMORY();
    trace_move(&work->trace, destination);
    return take_from_mask(work, around_axes(before, c->first, c->covered), c->indices, count_of(c));
}

// The same, for a choice that may leave elements out.
static exit_status follow_cut(const step *s, workpiece *work, const choice *c, ndcl_shape *result)
{
    for (int axis = c->first; axis < c->first + c->covered; axis++) {
        const int dimension = dimension_along(&work->trace, axis);
        if (dimension >= 0) work->trace.dimensions[dimension].is_picked = true;
    }
    trace_values(&work->trace, VALUES_SLICED);
    return follow(s, work, c, result);
}

static exit_status roll(const step *s, workpiece *work, int64_t shift, choice *c)
{
    const int64_t length = count_of(c);
    if (needs_indices(work, c)) {
        TRY(allocate_indices(c));
        for (int64_t i = 0; i < length; i++)
            c->indices[i] = (i - shift % length + length) % length;
    }
    ndcl_shape shape;
    TRY(follow(s, work, c, &shape));
    if (!work->stream) return pretend_result(s, work, (ndcl_type)work->view.type, shape);

    ndcl_array result = {0};
    const ndcl_status status =
        ndcl_roll(work->stream, ndcl_new(&result), work->view, NDCL_AXES(c->first), &shift);
    return take_result(s, work, status, &result);
}

exit_status apply_roll(const step *s, workpiece *work)
{
    item_list list;
    int64_t shift;
    choice c = {.covered = 1};
    TRY(split_into(s, 2, &list));
    TRY(parse_integer(s, list.items[0], &shift));
    TRY(parse_axis(s, list.items[1], work, &c.first));
    c.shape = NDCL_SHAPE(work->view.shape[c.first]);
    const exit_status status = roll(s, work, shift, &c);
    free(c.indices);
    return status;
}

static exit_status read_chooser(chooser *from)
{
    const trace whole = untouched_trace(from->file.shape);
    TRY(read_values(&from->file, &whole, from->file.raw ? MASK_NOTHING : MASK_ALL, &from->buffer,
                    &from->elements, &from->found));
    if (is_row_major(from->elements)) return SUCCEEDED;
    TRY(reserve_host_buffer(&from->copy, bytes_of(from->elements)));
    gather(from->copy.data, &from->elements, ndcl_type_size(from->file.type));
    from->elements = ndcl_host(from->copy.data, from->file.type, from->file.shape);
    return SUCCEEDED;
}

typedef exit_status choosing(const step *s, workpiece *work, chooser *from, choice *c);

static exit_status choose_by_file(const step *s, workpiece *work, choice c, choosing *choose)
{
    chooser from = {0};
    exit_status status = open_input(&from.file, file_of_step(s), work->source->raw);
    if (!status) status = choose(s, work, &from, &c);
    close_input(&from.file);
    free(from.found.mask);
    free(from.buffer.data);
    free(from.copy.data);
    free(c.indices);
    return status;
}

static exit_status resolve_indices(const step *s, const chooser *from, int64_t length, choice *c)
{
    if (from->found.missing)
        return FAIL(FAILED, "%s: an index is missing in %s", s->text, from->file.path);
    TRY(allocate_indices(c));
    for (int64_t i = 0, count = count_of(c); i < count; i++) {
        const int64_t index = integer_at(&from->elements, i);
        const bool is_negative = index < 0 && from->file.type != NDCL_U64;
        c->indices[i] = is_negative ? index + length : index;
        if (c->indices[i] < 0 || c->indices[i] >= length)
            return FAIL(FAILED,
                        "%s: index %s%" PRIu64
                        " is out of range for axis %d, which has length %" PRId64,
                        s->text, is_negative ? "-" : "",
                        is_negative ? -(uint64_t)index : (uint64_t)index, c->first, length);
    }
    return SUCCEEDED;
}

static exit_status take(const step *s, workpiece *work, chooser *from, choice *c)
{
    if (!is_integer(from->file.type) || from->file.type == NDCL_BOOL)
        return REFUSE(s, "indices must be integers, but the file holds %s",
                      ndcl_type_name(from->file.type));
    TRY(read_chooser(from));
    c->shape = from->file.shape;
    TRY(resolve_indices(s, from, work->view.shape[c->first], c));
    ndcl_shape shape;
    TRY(follow_cut(s, work, c, &shape));
    if (!work->stream) return pretend_result(s, work, (ndcl_type)work->view.type, shape);

    ndcl_array result = {0};
    const ndcl_array indices = ndcl_host(c->indices, NDCL_I64, c->shape);
    const ndcl_status status =
        ndcl_take(work->stream, ndcl_new(&result), work->view, indices, c->first, NULL);
    return take_result(s, work, status, &result);
}

exit_status apply_take(const step *s, workpiece *work)
{
    choice c = {.covered = 1};
    if (!file_of_step(s) || !*file_of_step(s)) return refuse_syntax(s);
    TRY(parse_axis(s, first_item(s), work, &c.first));
    return choose_by_file(s, work, c, take);
}

static exit_status check_mask(const step *s, const workpiece *work, const input *file)
{
    const bool may_be_integers = file->format == &netcdf_format; // It has no bool.
    if (file->type != NDCL_BOOL && !(may_be_integers && is_integer(file->type)))
        return REFUSE(s, "a mask must be %s, but the file holds %s",
                      may_be_integers ? "integers" : "bool", ndcl_type_name(file->type));
    if (file->shape.rank > work->view.rank)
        return REFUSE(s, "the mask has %d axes, but the array has %d", (int)file->shape.rank,
                      work->view.rank);
    for (int axis = 0; axis < file->shape.rank; axis++)
        if (file->shape.length[axis] != work->view.shape[axis])
            return REFUSE(
                s, "axis %d has length %" PRId64 " in the mask, but %" PRId64 " in the array", axis,
                file->shape.length[axis], work->view.shape[axis]);
    return SUCCEEDED;
}

// An integer selects unless it is zero or missing.
static exit_status make_bools(chooser *from)
{
    const int64_t count = ndcl_count(from->elements);
    if (!from->found.mask) from->found.mask = calloc((size_t)count + 1, sizeof(bool));
    bool *bools = from->found.mask;
    if (!bools) return OUT_OF_MEMORY();
    for (int64_t i = 0; i < count; i++)
        bools[i] = !bools[i] && integer_at(&from->elements, i);
    from->elements = ndcl_host(bools, NDCL_BOOL, from->file.shape);
    return SUCCEEDED;
}

static exit_status mask(const step *s, workpiece *work, chooser *from, choice *c)
{
    TRY(check_mask(s, work, &from->file));
    TRY(read_chooser(from));
    if (from->file.type != NDCL_BOOL) TRY(make_bools(from));

    const uint8_t *selects = from->elements.payload.host;
    const int64_t places = ndcl_count(from->elements);
    int64_t count = 0;
    for (int64_t i = 0; i < places; i++)
        count += selects[i] != 0;
    *c = (choice){.covered = from->elements.rank, .shape = NDCL_SHAPE(count)};
    if (needs_indices(work, c)) {
        TRY(allocate_indices(c));
        for (int64_t i = 0, found = 0; i < places; i++)
            if (selects[i]) c->indices[found++] = i;
    }
    ndcl_shape shape;
    TRY(follow_cut(s, work, c, &shape));
    if (!work->stream) return pretend_result(s, work, (ndcl_type)work->view.type, shape);

    ndcl_array result = {0};
    const ndcl_status status = ndcl_take_mask(work->stream, &result, work->view, from->elements, 0);
    return take_result(s, work, status, &result);
}

exit_status apply_mask(const step *s, workpiece *work)
{
    return choose_by_file(s, work, (choice){0}, mask);
}

exit_status apply_argwhere(const step *s, workpiece *work)
{
    lose_axes(work, every_axis(work));
    trace_values(&work->trace, VALUES_REPLACED);
    if (!work->stream) return end_rehearsal(work);

    bool has_proxy;
    TRY(make_gaps_proxy(work, exactly(1), false, &has_proxy)); // NaN is not zero.
    work->promised = 0;
    ndcl_array result = {0};
    const ndcl_status status = ndcl_argwhere(work->stream, &result, work->view);
    return take_result(s, work, status, &result);
}
