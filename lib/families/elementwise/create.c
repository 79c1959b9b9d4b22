// Constant arrays and identity matrices.
#include "families/elementwise/create.h"

#include "base/integers.h"
#include "call/hold.h"
#include "view/scalar.h"

#include <math.h>

ndcl_status take_created(op_call *call, const ndcl_array *destination, int usual_type,
                         ndcl_shape shape, operand *target)
{
    TRY(ndcl_check(row_major(NDCL_KIND_DEVICE, NDCL_BOOL, shape)));
    const result_spec result = {usual_type, shape, .casts_freely = true};
    return take_output(call, "destination", destination, &result, target);
}

ndcl_status take_number(const char *name, double value, int type, operand *scalar)
{
    if (!isfinite(value)) return FAIL(NDCL_ERROR_ARGUMENT, "%s is %g, not finite", name, value);
    *scalar = (operand){ndcl_real(value), NULL};
    return convert_scalar(name, &scalar->view, type);
}

static ndcl_status fill_with(op_call *call, const operand *target, ndcl_array value)
{
    TRY(convert_scalar("value", &value, target->view.type));
    return fill_operand(call, target, value);
}

ndcl_status ndcl_fill(ndcl_stream *stream, ndcl_array array, ndcl_array value)
{
    op_call call;
    operand target;
    ndcl_status status = begin_call(&call, stream);
    may_hold_back(&call, __func__);
    if (!status) status = take_writable(&call, "array", &array, &target);
    if (!status) status = check_scalar("value", &value);
    if (!status) status = fill_with(&call, &target, value);
    return end_call(&call, __func__, status);
}

static ndcl_status create_constant(op_call *call, ndcl_array *result, int type, ndcl_shape shape,
                                   int value)
{
    operand target;
    TRY(check_pointer("result", result));
    TRY(take_temporary(call, type, shape, &target));
    TRY(fill_with(call, &target, ndcl_integer(value)));
    return hand_over(call, &target, result);
}

ndcl_status ndcl_zeros(ndcl_stream *stream, ndcl_array *result, ndcl_type type, ndcl_shape shape)
{
    op_call call;
    return RUN_OR_HOLD(&call, stream, create_constant(&call, result, (int)type, shape, 0));
}

ndcl_status ndcl_ones(ndcl_stream *stream, ndcl_array *result, ndcl_type type, ndcl_shape shape)
{
    op_call call;
    return RUN_OR_HOLD(&call, stream, create_constant(&call, result, (int)type, shape, 1));
}

// A diagonal is a view, so this is two fills.
static ndcl_status eye(op_call *call, const ndcl_array *destination, int64_t rows, int64_t columns,
                       int64_t diagonal)
{
    operand target;
    TRY(take_created(call, destination, NDCL_F64, NDCL_SHAPE(rows, columns), &target));
    TRY(fill_with(call, &target, ndcl_integer(0)));
    if (!element_count(&target.view) || diagonal <= -rows || diagonal >= columns) return NDCL_OK;

    ndcl_array *view = &target.view;
    const int64_t row = larger(-diagonal, 0), column = larger(diagonal, 0);
    view->offset += row * view->strides[0] + column * view->strides[1];
    view->shape[0] = smaller(rows - row, columns - column);
    view->strides[0] = view->shape[0] > 1 ? view->strides[0] + view->strides[1] : 1;
    view->rank = 1;
    return fill_with(call, &target, ndcl_integer(1));
}

ndcl_status ndcl_eye(ndcl_stream *stream, ndcl_array destination, int64_t rows, int64_t columns,
                     int64_t diagonal)
{
    op_call call;
    return RUN_CALL(&call, stream, eye(&call, &destination, rows, columns, diagonal));
}
