#include "python/extension/binding.h"

#include <ndcl_fft.h>
#include <ndcl_math.h>

FUNCTION(allocate)
{
    target to;
    int type;
    ndcl_shape shape;
    PARSE("O&iO&", to_target, &to, &type, to_shape, &shape);
    return RUN(&to, ndcl_allocate(to.stream, &to.made, (ndcl_type)type, shape));
}

FUNCTION(fill)
{
    target to;
    ndcl_array value;
    PARSE("O&O&", to_target, &to, to_operand, &value);
    return RUN(&to, ndcl_fill(to.stream, to.array, value));
}

FUNCTION(arange)
{
    target to;
    ndcl_array start, stop, step;
    PARSE("O&O&O&O&", to_target, &to, to_operand, &start, to_operand, &stop, to_operand, &step);
    return RUN(&to, ndcl_arange(to.stream, to.array, start, stop, step));
}

FUNCTION(linspace)
{
    target to;
    double start, stop;
    long long count;
    ndcl_linspace_options options = {.size = sizeof options};
    PARSE("O&ddLp", to_target, &to, &start, &stop, &count, &options.excludes_stop);
    return RUN(&to, ndcl_linspace(to.stream, to.array, start, stop, count, &options));
}

FUNCTION(eye)
{
    target to;
    long long rows, columns, diagonal;
    PARSE("O&LLL", to_target, &to, &rows, &columns, &diagonal);
    return RUN(&to, ndcl_eye(to.stream, to.array, rows, columns, diagonal));
}

FUNCTION(fftfreq)
{
    target to;
    long long length;
    double spacing;
    int is_real;
    PARSE("O&Ldp", to_target, &to, &length, &spacing, &is_real);
    return RUN(&to, (is_real ? ndcl_rfftfreq : ndcl_fftfreq)(to.stream, to.array, length, spacing));
}

PyMethodDef creation_functions[] = {
    LIST(allocate), LIST(fill), LIST(arange), LIST(linspace), LIST(eye), LIST(fftfreq), {0},
};
