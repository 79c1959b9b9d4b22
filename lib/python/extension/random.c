#include "python/extension/binding.h"

#include <ndcl_math.h>

// The state lies in a bytearray, so that Python can copy and pickle it.
static int to_generator(PyObject *object, void *address)
{
    if (!PyByteArray_Check(object) || PyByteArray_Size(object) != sizeof(ndcl_generator))
        return refuse(PyExc_TypeError, "this is not the state of a generator");
    *(void **)address = PyByteArray_AsString(object);
    return 1;
}

#define DISTRIBUTION(name)                                                                         \
    FUNCTION(name)                                                                                 \
    {                                                                                              \
        target to;                                                                                 \
        ndcl_shape shape;                                                                          \
        ndcl_generator *generator;                                                                 \
        double first, second;                                                                      \
        PARSE("O&O&O&dd", to_target, &to, to_shape, &shape, to_generator, &generator, &first,      \
              &second);                                                                            \
        return RUN(&to, ndcl_##name(to.stream, to.array, shape, generator, first, second));        \
    }

DISTRIBUTION(uniform)
DISTRIBUTION(normal)

FUNCTION(integers)
{
    target to;
    ndcl_shape shape;
    ndcl_generator *generator;
    ndcl_array low, high;
    PARSE("O&O&O&O&O&", to_target, &to, to_shape, &shape, to_generator, &generator, to_operand,
          &low, to_operand, &high);
    return RUN(&to, ndcl_integers(to.stream, to.array, shape, generator, low, high));
}

FUNCTION(permutation)
{
    target to;
    long long count;
    ndcl_generator *generator;
    PARSE("O&LO&", to_target, &to, &count, to_generator, &generator);
    return RUN(&to, ndcl_permutation(to.stream, to.array, count, generator));
}

PyMethodDef random_functions[] = {
    LIST(uniform), LIST(normal), LIST(integers), LIST(permutation), {0},
};
