// Giving an array the layout of a view of it, by transposes of rectangles and then a reversal.
#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/rearrange/rectangle.h"

#include <stdlib.h>
#include <string.h>

// Scratch memory is this fraction of the array, which the pool may round up to a thirty-second. A
// small array is not worth cutting so finely.
enum { SCRATCH_FRACTION = 36, SMALL_SCRATCH_BYTES = 64 << 10 };

// Exchanges the middle axes of a row-major (batch, rows, columns, depth) array. Each place along
// the batch and the depth has a rectangle of its own, and a round moves a block of those together.
typedef struct {
    int64_t batch, depth;
    int64_t batch_step, depth_step;
    rectangle_plan rectangle;
} exchange;

// The axes that are longer than 1, numbered from 0, from the outermost in memory to the innermost.
typedef struct {
    int rank;
    int number[NDCL_MAX_RANK];
    int64_t length[NDCL_MAX_RANK];
} axis_order;

// Returns false if the elements are not one block of memory.
static bool find_order(axis_order *order, const ndcl_array *view)
{
    order->rank = 0;
    for (int64_t inner = element_count(view); inner > 1; order->rank++) {
        int axis = 0, number = 0;
        while (axis < view->rank && (view->shape[axis] == 1 ||
                                     view->shape[axis] * magnitude(view->strides[axis]) != inner))
            number += view->shape[axis++] > 1;
        if (axis == view->rank) return false;
        order->number[order->rank] = number;
        order->length[order->rank] = view->shape[axis];
        inner /= view->shape[axis];
    }
    return true;
}

static int64_t count_between(const axis_order *order, int first, int end)
{
    int64_t count = 1;
    while (first < end)
        count *= order->length[first++];
    return count;
}

static exchange plan_exchange(const axis_order *order, int first, int middle, int end, int64_t room)
{
    const int64_t rows = count_between(order, first, middle);
    const int64_t columns = count_between(order, middle, end);
    exchange planned = {.batch = count_between(order, 0, first),
                        .depth = count_between(order, end, order->rank)};
    for (planned.depth_step = planned.depth;;
         planned.depth_step = divide_up(planned.depth_step, 2)) {
        planned.rectangle = plan_rectangle(rows, columns, room / planned.depth_step);
        const int64_t each = planned.rectangle.scratch * planned.depth_step;
        planned.batch_step = each ? clamp(room / each, 1, planned.batch) : planned.batch;
        if (each <= room || planned.depth_step == 1) return planned;
    }
}

// Brings each axis outwards to its place, with those that already follow it. Returns the count.
static int list_exchanges(exchange *exchanges, axis_order order, int64_t room)
{
    int count = 0;
    for (int first = 0; first < order.rank; first++) {
        int middle = first;
        while (order.number[middle] != first)
            middle++;
        if (middle == first) continue;
        int end = middle + 1;
        while (end < order.rank && order.number[end] == order.number[end - 1] + 1)
            end++;
        exchanges[count++] = plan_exchange(&order, first, middle, end, room);

        const axis_order before = order;
        for (int place = first; place < end; place++) {
            const int from = first + (place - first + middle - first) % (end - first);
            order.number[place] = before.number[from];
            order.length[place] = before.length[from];
        }
    }
    return count;
}

// Where a round's rectangles lie, in the array or in scratch memory.
typedef struct {
    buffer *memory;
    int64_t offset, batch_stride, element_stride;
} round_place;

static operand view_side(ndcl_array box, const move_side *side, const round_place places[2])
{
    const round_place *place = &places[side->in_scratch];
    box.offset = place->offset + side->offset * place->element_stride;
    box.strides[0] = place->batch_stride;
    for (int axis = 0; axis < MOVE_RANK; axis++)
        box.strides[1 + axis] = side->stride[axis] * place->element_stride;
    return (operand){box, place->memory};
}

static ndcl_status run_round(op_call *call, const move_list *moves, ndcl_array box,
                             const round_place places[2])
{
    for (const move *each = moves->at; each < moves->at + moves->count; each++) {
        memcpy(&box.shape[1], each->length, sizeof each->length);
        const operand to = view_side(box, &each->to, places);
        const operand from = view_side(box, &each->from, places);
        TRY(copy_operand(call, &to, &from));
    }
    return NDCL_OK;
}

static ndcl_status run_exchange(op_call *call, const exchange *job, const operand *array,
                                buffer *scratch, move_list *moves)
{
    const int64_t size = job->rectangle.rows * job->rectangle.columns * job->depth;
    ndcl_array box = {.kind = NDCL_KIND_DEVICE, .type = array->view.type, .rank = MOVE_RANK + 2};
    box.strides[MOVE_RANK + 1] = 1;
    list_moves(moves, &job->rectangle);
    for (int64_t matrix = 0; matrix < job->batch; matrix += job->batch_step) {
        for (int64_t layer = 0; layer < job->depth; layer += job->depth_step) {
            const int64_t layers = smaller(job->depth_step, job->depth - layer);
            const round_place places[] = {
                {array->memory, array->view.offset + matrix * size + layer, size, job->depth},
                {scratch, 0, job->rectangle.scratch * layers, layers}};
            box.shape[0] = smaller(job->batch_step, job->batch - matrix);
            box.shape[MOVE_RANK + 1] = layers;
            TRY(run_round(call, moves, box, places));
        }
    }
    return NDCL_OK;
}

// `array` has its elements in that order, from its offset on.
static ndcl_status put_in_order(op_call *call, const operand *array, const axis_order *order)
{
    const int64_t width = element_width(&array->view);
    const int64_t room =
        larger(element_count(&array->view) / SCRATCH_FRACTION, SMALL_SCRATCH_BYTES / width);
    exchange exchanges[NDCL_MAX_RANK];
    const int count = list_exchanges(exchanges, *order, room);
    int64_t most = 0;
    for (const exchange *each = exchanges; each < exchanges + count; each++)
        most = larger(most, each->rectangle.scratch * each->batch_step * each->depth_step);
    buffer *scratch = NULL;
    if (most) TRY(take_scratch(call, most * width, &scratch));

    move_list *moves = malloc(sizeof *moves);
    ndcl_status status = moves ? NDCL_OK : OUT_OF_HOST_MEMORY();
    for (int i = 0; i < count && !status; i++)
        status = run_exchange(call, &exchanges[i], array, scratch, moves);
    free(moves);
    return status;
}

static ndcl_status flip_like(op_call *call, const operand *array, const ndcl_array *view)
{
    operand mirror = *array;
    for (int axis = 0; axis < view->rank; axis++) {
        if (view->strides[axis] < 0) mirror.view = ndcl_flip(mirror.view, NDCL_AXES(axis));
    }
    return mirror.view.offset == array->view.offset ? NDCL_OK : copy_operand(call, array, &mirror);
}

static ndcl_status check_same_elements(const operand *array, const operand *source,
                                       axis_order *order)
{
    const ndcl_array *whole = &array->view, *view = &source->view;
    if (view->type != whole->type)
        return FAIL(NDCL_ERROR_TYPE, "view is %s, but array is %s", describe_type(view->type)->name,
                    describe_type(whole->type)->name);
    if (!find_order(order, whole))
        return FAIL(NDCL_ERROR_ARGUMENT, "array has gaps: its shape is %s and its strides %s",
                    format_shape_of(whole).text, format_shape(whole->rank, whole->strides).text);
    const int64_t count = element_count(whole);
    if (source->memory != array->memory || element_count(view) != count ||
        !find_order(order, view) || (count && extent_of(view).first != extent_of(whole).first))
        return FAIL(NDCL_ERROR_ARGUMENT, "view must show each element of array once, and no other");
    return NDCL_OK;
}

static ndcl_status rearrange(op_call *call, const ndcl_array *given, const ndcl_array *view,
                             ndcl_array *result)
{
    operand array, source;
    axis_order order;
    TRY(check_pointer("array", given));
    TRY(take_writable(call, "array", given, &array));
    TRY(take_input(call, "view", view, &source));
    TRY(check_same_elements(&array, &source, &order));

    array.view = row_major(NDCL_KIND_DEVICE, given->type, ndcl_shape_of(*view));
    array.view.flags = given->flags;
    array.view.payload = given->payload;
    array.view.offset = element_count(view) ? extent_of(view).first : given->offset;
    *result = array.view;
    if (!order.rank) return NDCL_OK;

    launch_plan plan;
    if (plan_in_place(&plan, &array.view, view, traits_of(call->stream)))
        return add_step(call, &plan, (buffer_list){{array.memory}});
    TRY(put_in_order(call, &array, &order));
    return flip_like(call, &array, view);
}

ndcl_status ndcl_rearrange(ndcl_stream *stream, ndcl_array *array, ndcl_array view)
{
    op_call call;
    ndcl_array result = {0};
    TRY(RUN_CALL(&call, stream, rearrange(&call, array, &view, &result)));
    *array = result;
    return NDCL_OK;
}
