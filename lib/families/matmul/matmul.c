// The public matrix products: their shapes, types and scalars.
#include "base/integers.h"
#include "base/sized.h"
#include "base/types.h"
#include "families/copy/copy.h"
#include "families/matmul/product.h"
#include "view/scalar.h"

#include <inttypes.h>
#include <ndcl_blas.h>

// As the caller gave them. Without scalars, the destination is only written.
typedef struct {
    const ndcl_array *destination, *a, *b;
    const ndcl_array *alpha, *beta;
    const ndcl_matmul_options *options;
    bool a_is_vector, b_is_vector; // Whether they must be.
} product_arguments;

static ndcl_status check_rank(const char *name, const ndcl_array *view, bool must_be_vector)
{
    if (must_be_vector ? view->rank == 1 : view->rank > 0) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "%s has shape %s, but must be a vector%s", name,
                format_shape_of(view).text, must_be_vector ? "" : " or have more axes");
}

static int64_t length_from_end(const ndcl_array *array, int back)
{
    return back < array->rank ? array->shape[array->rank - 1 - back] : 1;
}

static ndcl_status find_shape(const product_arguments *given, ndcl_shape *shape)
{
    const ndcl_array *a = given->a, *b = given->b;
    TRY(check_rank("a", a, given->a_is_vector));
    TRY(check_rank("b", b, given->b_is_vector));
    const int64_t a_terms = length_from_end(a, 0), b_terms = length_from_end(b, b->rank > 1);
    if (a_terms != b_terms)
        return FAIL(NDCL_ERROR_SHAPE,
                    "a has shape %s and b has shape %s: rows of %" PRId64
                    " elements do not match columns of %" PRId64,
                    format_shape_of(a).text, format_shape_of(b).text, a_terms, b_terms);

    *shape = (ndcl_shape){0};
    for (int back = (int)larger(a->rank, b->rank) - 1; back >= 2; back--) {
        const int64_t of_a = length_from_end(a, back), of_b = length_from_end(b, back);
        if (of_a != of_b && of_a != 1 && of_b != 1)
            return FAIL(NDCL_ERROR_SHAPE,
                        "a has shape %s and b has shape %s: the axes before the last two do not "
                        "broadcast",
                        format_shape_of(a).text, format_shape_of(b).text);
        shape->length[shape->rank++] = of_a == 1 ? of_b : of_a;
    }
    if (a->rank > 1) shape->length[shape->rank++] = length_from_end(a, 1);
    if (b->rank > 1) shape->length[shape->rank++] = length_from_end(b, 0);
    return NDCL_OK;
}

static ndcl_status promote_with(const char *name, const ndcl_array *scalar, int *type)
{
    TRY(check_scalar(name, scalar));
    *type = common_scalar_type(scalar, *type);
    return NDCL_OK;
}

// As in NumPy's `alpha * (a @ b) + beta * c`, but with one type throughout.
static ndcl_status find_type(const product_arguments *given, int *type)
{
    *type = promote_types(given->a->type, given->b->type);
    if (!given->alpha) return NDCL_OK;
    if (given->destination->kind == NDCL_KIND_DEVICE && is_type(given->destination->type))
        *type = promote_types(*type, given->destination->type);
    TRY(promote_with("alpha", given->alpha, type));
    return promote_with("beta", given->beta, type);
}

static ndcl_status fit_factor(const char *name, scalar_value *value, int type, uint64_t bits[2])
{
    if (!fit_value(value, is_inexact(type) ? accumulator_type(type) : type))
        return FAIL(NDCL_ERROR_TYPE, "%s is %s, which does not fit %s", name,
                    format_value(*value, 6).text, describe_type(type)->name);
    store_value(bits, *value, accumulator_type(type));
    return NDCL_OK;
}

static ndcl_status find_scaling(const product_arguments *given, int type, product_request *request)
{
    scalar_value alpha = given->alpha ? read_scalar(given->alpha) : real_value(1);
    scalar_value beta = given->beta ? read_scalar(given->beta) : real_value(0);
    scaling *scale = &request->scale;
    TRY(fit_factor("alpha", &alpha, type, scale->alpha));
    TRY(fit_factor("beta", &beta, type, scale->beta));
    request->skips_terms = alpha.real == 0 && alpha.imaginary == 0;
    scale->scales = (alpha.real != 1 || alpha.imaginary != 0) && length_from_end(given->a, 0) > 0;
    scale->adds = beta.real != 0 || beta.imaginary != 0;
    if (!scale->adds || given->destination->kind != NDCL_KIND_NEW) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "c is a new array, so beta must be zero");
}

static ndcl_status matmul(op_call *call, const product_arguments *given)
{
    ndcl_matmul_options options;
    operand a, b, target;
    result_spec result = {0};
    TRY(read_sized("options", &options, sizeof options, given->options));
    if (options.kernels < NDCL_MATMUL_DEFAULT || options.kernels > NDCL_MATMUL_OWN)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "kernels is %" PRId64 ", which is not an ndcl_matmul_kernels", options.kernels);
    TRY(take_input(call, "a", given->a, &a));
    TRY(take_input(call, "b", given->b, &b));
    TRY(find_shape(given, &result.shape));
    TRY(find_type(given, &result.type));
    TRY(check_precision(call->stream, matmul_signature(OWN_KERNELS, result.type)));

    product_request request = {.conjugates = {false, options.conjugate_a, options.conjugate_b}};
    TRY(find_scaling(given, result.type, &request));
    TRY(take_output(call, given->alpha ? "c" : "destination", given->destination, &result,
                    &target));
    // Only a beta that is not zero loads this program, but a manifest serves every value.
    if (given->beta && target.view.type != result.type)
        foresee_program(call->stream->device->programs,
                        copy_signature(target.view.type, result.type));
    if (a.view.type != result.type) TRY(set_aside_distinct(call, &a, result.type));
    if (b.view.type != result.type) TRY(set_aside_distinct(call, &b, result.type));
    if (target.view.type == result.type && !operands_overlap(&target, &a) &&
        !operands_overlap(&target, &b))
        return run_product(call, &request, options.kernels, &target, &a, &b);

    operand temporary = target;
    if (request.scale.adds)
        TRY(set_aside(call, &temporary, result.type));
    else
        TRY(take_temporary(call, result.type, result.shape, &temporary));
    TRY(run_product(call, &request, options.kernels, &temporary, &a, &b));
    return copy_operand(call, &target, &temporary);
}

static ndcl_status call_matmul(ndcl_stream *stream, const char *function, product_arguments given)
{
    op_call call;
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = matmul(&call, &given);
    return end_call(&call, function, status);
}

ndcl_status ndcl_matmul(ndcl_stream *stream, ndcl_array destination, ndcl_array a, ndcl_array b,
                        const ndcl_matmul_options *options)
{
    return call_matmul(stream, __func__,
                       (product_arguments){&destination, &a, &b, .options = options});
}

ndcl_status ndcl_gemm(ndcl_stream *stream, ndcl_array c, ndcl_array alpha, ndcl_array a,
                      ndcl_array b, ndcl_array beta, const ndcl_matmul_options *options)
{
    return call_matmul(stream, __func__,
                       (product_arguments){&c, &a, &b, &alpha, &beta, .options = options});
}

ndcl_status ndcl_gemv(ndcl_stream *stream, ndcl_array c, ndcl_array alpha, ndcl_array a,
                      ndcl_array b, ndcl_array beta, const ndcl_matmul_options *options)
{
    return call_matmul(
        stream, __func__,
        (product_arguments){&c, &a, &b, &alpha, &beta, options, .b_is_vector = true});
}

ndcl_status ndcl_dot(ndcl_stream *stream, ndcl_array destination, ndcl_array a, ndcl_array b,
                     const ndcl_matmul_options *options)
{
    return call_matmul(stream, __func__,
                       (product_arguments){&destination, &a, &b, .options = options,
                                           .a_is_vector = true, .b_is_vector = true});
}

static ndcl_status describe(const product_arguments *given, ndcl_type *type, ndcl_shape *shape)
{
    TRY(check_pointer("type", type));
    TRY(check_pointer("shape", shape));
    TRY(blame("a", ndcl_check(*given->a)));
    TRY(blame("b", ndcl_check(*given->b)));
    *type = (ndcl_type)promote_types(given->a->type, given->b->type);
    return find_shape(given, shape);
}

ndcl_status ndcl_describe_matmul(ndcl_array a, ndcl_array b, ndcl_type *type, ndcl_shape *shape)
{
    return blame(__func__, describe(&(product_arguments){.a = &a, .b = &b}, type, shape));
}
