// Seeded layouts that nobody chose, to show whether the speed is general.
#include "bench/random.h"
#include "bench/workloads/catalogue.h"

#include <math.h>

enum { LEAST_BYTES = 200000000 };

static const group permutes = {"random.permute", "random.permute.median", "random.permute.worst"};
static const group sums = {"random.sum", "random.sum.median", "random.sum.worst"};

// Each axis takes a random part of the size's logarithm, so very short and very long axes are both
// common.
ndcl_shape random_shape(uint64_t *seed, ndcl_type type, int64_t shortest, int64_t step)
{
    const int64_t count = LEAST_BYTES / (int64_t)ndcl_type_size(type);
    ndcl_shape shape = {.rank = 2 + random_below(seed, 6)};
    double weight[NDCL_MAX_RANK], total = 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        weight[axis] = (double)(1 + random_below(seed, 1000));
        total += weight[axis];
    }

    int longest = 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        const int64_t length = (int64_t)pow((double)count, weight[axis] / total);
        shape.length[axis] = length < shortest ? shortest : length - (length - shortest) % step;
        if (shape.length[axis] > shape.length[longest]) longest = axis;
    }

    // The longest axis makes up for the rounding.
    shape.length[longest] = 1;
    const int64_t others = count_elements(shape), needed = (count + others - 1) / others;
    shape.length[longest] = shortest + (needed - shortest + step - 1) / step * step;
    return shape;
}

// Any order but the one that changes nothing.
static ndcl_axes random_order(uint64_t *seed, int rank)
{
    ndcl_axes order = list_axes(AXIS(rank) - 1);
    for (bool changed = false; !changed;) {
        for (int axis = rank - 1; axis > 0; axis--) {
            const int64_t other = random_below(seed, axis + 1);
            const int32_t held = order.axis[axis];
            order.axis[axis] = order.axis[other];
            order.axis[other] = held;
            changed |= other != axis;
        }
    }
    return order;
}

static workload random_permute(uint64_t *seed)
{
    static const ndcl_type each_width[] = {NDCL_U8, NDCL_U16, NDCL_F32, NDCL_F64, NDCL_C128};
    workload work = {.job = &copy_job, .group = &permutes};
    work.type = each_width[random_below(seed, COUNT_OF(each_width))];
    work.shape = random_shape(seed, work.type, 3, 2);
    work.order = random_order(seed, (int)work.shape.rank);
    work.flips = (axis_set)random_below(seed, AXIS(work.shape.rank));
    work.destination_flips = (axis_set)random_below(seed, AXIS(work.shape.rank));
    work.offset = random_below(seed, 64);
    work.destination_offset = random_below(seed, 64);
    return work;
}

static workload random_sum(uint64_t *seed)
{
    workload work = {.job = &sum_job, .type = NDCL_F32, .group = &sums};
    work.shape = random_shape(seed, work.type, 2, 1);
    work.axes = 1 + (axis_set)random_below(seed, AXIS(work.shape.rank) - 1);
    return work;
}

static exit_status add_cases(workload_list *list, workload (*draw)(uint64_t *), uint64_t seed)
{
    for (int number = 1; number <= RANDOM_CASES; number++) {
        workload work = draw(&seed);
        snprintf(work.name, sizeof work.name, "%s.%03d", work.group->name, number);
        TRY(add_workload(list, &work));
    }
    return SUCCEEDED;
}

exit_status add_random_workloads(workload_list *list)
{
    TRY(add_cases(list, random_permute, 1));
    return add_cases(list, random_sum, 2);
}
