#include "python/extension/binding.h"

#include <ndcl_blas.h>
#include <ndcl_fft.h>
#include <ndcl_math.h>

FUNCTION(function_name)
{
    int function;
    PARSE("i", &function);
    return Py_BuildValue("z", ndcl_function_name((ndcl_function)function));
}

FUNCTION(apply)
{
    target to;
    int function;
    PyObject *tuple;
    ndcl_apply_options options = {.size = sizeof options};
    PARSE("O&iO!i", to_target, &to, &function, &PyTuple_Type, &tuple, &options.type);
    operand_list inputs;
    if (!read_operands(tuple, &inputs)) return NULL;
    PyObject *result = RUN(&to, ndcl_apply(to.stream, to.array, (ndcl_function)function,
                                           inputs.count, inputs.at, &options));
    end_operands(&inputs);
    return result;
}

FUNCTION(reduction_name)
{
    int reduction;
    PARSE("i", &reduction);
    return Py_BuildValue("z", ndcl_reduction_name((ndcl_reduction)reduction));
}

FUNCTION(reduce)
{
    target to;
    int reduction;
    ndcl_array source;
    ndcl_axes axes;
    ndcl_reduce_options options = {.size = sizeof options};
    PARSE("O&iO&O&p|di", to_target, &to, &reduction, to_operand, &source, to_axes, &axes,
          &options.keep_axes, &options.ddof, &options.type);
    return RUN(&to,
               ndcl_reduce(to.stream, to.array, (ndcl_reduction)reduction, source, axes, &options));
}

FUNCTION(weighted_mean)
{
    target to;
    ndcl_array source, weights;
    ndcl_axes axes;
    ndcl_weighted_mean_options options = {.size = sizeof options};
    PARSE("O&O&O&O&p", to_target, &to, to_operand, &source, to_operand, &weights, to_axes, &axes,
          &options.keep_axes);
    return RUN(&to, ndcl_weighted_mean(to.stream, to.array, source, weights, axes, &options));
}

FUNCTION(find)
{
    target to;
    ndcl_array source, threshold;
    int comparison;
    ndcl_axes axes;
    ndcl_find_options options = {.size = sizeof options};
    PARSE("O&O&iO&O&pp", to_target, &to, to_operand, &source, &comparison, to_operand, &threshold,
          to_axes, &axes, &options.keep_axes, &options.last);
    return RUN(&to, ndcl_find(to.stream, to.array, source, (ndcl_comparison)comparison, threshold,
                              axes, &options));
}

FUNCTION(scan)
{
    target to;
    int reduction, axis;
    ndcl_array source;
    ndcl_scan_options options = {.size = sizeof options};
    PARSE("O&iO&ii", to_target, &to, &reduction, to_operand, &source, &axis, &options.type);
    return RUN(&to,
               ndcl_scan(to.stream, to.array, (ndcl_reduction)reduction, source, axis, &options));
}

FUNCTION(matmul)
{
    target to;
    ndcl_array a, b;
    ndcl_matmul_options options = {.size = sizeof options};
    PARSE("O&O&O&|p", to_target, &to, to_operand, &a, to_operand, &b, &options.conjugate_a);
    return RUN(&to, ndcl_matmul(to.stream, to.array, a, b, &options));
}

#define TRANSFORM(name)                                                                            \
    FUNCTION(name)                                                                                 \
    {                                                                                              \
        target to;                                                                                 \
        ndcl_array source;                                                                         \
        ndcl_axes axes;                                                                            \
        ndcl_fft_options options = {.size = sizeof options};                                       \
        PARSE("O&O&O&O&i", to_target, &to, to_operand, &source, to_axes, &axes, to_shape,          \
              &options.lengths, &options.norm);                                                    \
        return RUN(&to, ndcl_##name(to.stream, to.array, source, axes, &options));                 \
    }

TRANSFORM(fft)
TRANSFORM(ifft)
TRANSFORM(rfft)
TRANSFORM(irfft)

FUNCTION(fftshift)
{
    target to;
    ndcl_array source;
    ndcl_axes axes;
    int is_inverse;
    PARSE("O&O&O&p", to_target, &to, to_operand, &source, to_axes, &axes, &is_inverse);
    return RUN(&to,
               (is_inverse ? ndcl_ifftshift : ndcl_fftshift)(to.stream, to.array, source, axes));
}

FUNCTION(convolve)
{
    target to;
    ndcl_array a, b;
    ndcl_axes axes;
    ndcl_convolve_options options = {.size = sizeof options};
    PARSE("O&O&O&O&ii", to_target, &to, to_operand, &a, to_operand, &b, to_axes, &axes,
          &options.mode, &options.method);
    return RUN(&to, ndcl_convolve(to.stream, to.array, a, b, axes, &options));
}

PyMethodDef math_functions[] = {
    LIST(function_name), LIST(apply),    LIST(reduction_name), LIST(reduce),   LIST(weighted_mean),
    LIST(find),          LIST(convolve), LIST(scan),           LIST(matmul),   LIST(fft),
    LIST(ifft),          LIST(rfft),     LIST(irfft),          LIST(fftshift), {0},
};
