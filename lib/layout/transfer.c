#include "layout/transfer.h"

#include "base/integers.h"
#include "base/types.h"
#include "view/array.h"

#include <string.h>

static bool lies_inside(const ndcl_array *host, int a, int b)
{
    const int64_t step_a = magnitude(host->strides[a]), step_b = magnitude(host->strides[b]);
    return step_a != 0 && (step_a < step_b || (step_a == step_b && a > b));
}

void plan_transfer(transfer_plan *plan, const ndcl_array *host)
{
    ndcl_array *parcel = &plan->parcel;
    *parcel = *host;
    parcel->offset = 0;

    axis_set moving = 0;
    for (int axis = 0; axis < host->rank; axis++) {
        if (host->strides[axis] == 0) continue;
        moving |= only_axis(axis);

        int64_t stride = 1;
        for (int other = 0; other < host->rank; other++)
            stride *= lies_inside(host, other, axis) ? host->shape[other] : 1;
        parcel->strides[axis] = host->strides[axis] < 0 ? -stride : stride;
        if (host->strides[axis] < 0) parcel->offset += (host->shape[axis] - 1) * stride;
    }

    layout *gaps = &plan->gaps;
    gather_axes(gaps, (const ndcl_array *[COLUMNS]){parcel, host}, moving);
    face_forwards(gaps, TARGET);
    canonicalise(gaps, TARGET);
    plan->bytes = gaps->count * element_width(host);
    plan->has_gaps = gaps->rank > 1 || gaps->axis[0].stride[SOURCE] != 1;
}

bool matches_parcel(const transfer_plan *plan, const ndcl_array *view, int64_t *byte_offset)
{
    const ndcl_array *parcel = &plan->parcel;
    for (int axis = 0; axis < view->rank; axis++) {
        if (view->shape[axis] > 1 && view->strides[axis] != parcel->strides[axis]) return false;
    }
    *byte_offset = (view->offset - parcel->offset) * element_width(view);
    return cast_is_move(view->type, parcel->type);
}

char *host_parcel(const transfer_plan *plan, const ndcl_array *host)
{
    return (char *)host->payload.host + plan->gaps.offset[SOURCE] * element_width(host);
}

// Inlined for each width, so that memcpy becomes one instruction.
static inline void copy_elements(char *to, int64_t to_step, const char *from, int64_t from_step,
                                 int64_t count, size_t width)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, width);
}

static void copy_row(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                     int64_t width)
{
    if (to_step == from_step)
        memcpy(to, from, (size_t)(count * width));
    else if (width == 1)
        copy_elements(to, to_step, from, from_step, count, 1);
    else if (width == 2)
        copy_elements(to, to_step, from, from_step, count, 2);
    else if (width == 4)
        copy_elements(to, to_step, from, from_step, count, 4);
    else if (width == 8)
        copy_elements(to, to_step, from, from_step, count, 8);
    else
        copy_elements(to, to_step, from, from_step, count, 16);
}

static void copy_rows(const transfer_plan *plan, char *parcel, const ndcl_array *host, bool packs)
{
    const layout *gaps = &plan->gaps;
    const int64_t width = element_width(host), length = gaps->axis[0].length;
    const int64_t step = gaps->axis[0].stride[SOURCE] * width;
    int64_t digit[MAX_AXES] = {0};
    char *row = host_parcel(plan, host);

    for (const char *end = parcel + plan->bytes; parcel < end; parcel += length * width) {
        if (packs)
            copy_row(parcel, width, row, step, length, width);
        else
            copy_row(row, step, parcel, width, length, width);

        int axis = 1;
        for (; axis < gaps->rank && digit[axis] == gaps->axis[axis].length - 1; axis++) {
            row -= digit[axis] * gaps->axis[axis].stride[SOURCE] * width;
            digit[axis] = 0;
        }
        if (axis == gaps->rank) break;
        digit[axis]++;
        row += gaps->axis[axis].stride[SOURCE] * width;
    }
}

void pack_parcel(const transfer_plan *plan, void *parcel, const ndcl_array *host)
{
    copy_rows(plan, parcel, host, true);
}

void unpack_parcel(const transfer_plan *plan, const ndcl_array *host, void *parcel)
{
    copy_rows(plan, parcel, host, false);
}
