/*
 * Your own kernels: a declaration, and a few lines of OpenCL C. docs/kernels.md is the manual.
 *
 *     const ndcl_kernel *mix;
 *     ndcl_status status = ndcl_define_map(&mix, "mix(inout T u, in T a[:], in T x)",
 *                                          "for (long i = 0; i < len(a); i++) u += at(a, i) * x;",
 *                                          NULL);
 *     if (!status) status = ndcl_call(s, mix, NDCL_ARGS(u, weights, x));
 */
#ifndef NDCL_KERNEL_H
#define NDCL_KERNEL_H

#include <ndcl_cache.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NDCL_MAX_PARAMETERS 16
#define NDCL_MAX_DECLARATION 1024 /**< Bytes. */
#define NDCL_MAX_SOURCE 262144    /**< Bytes in any other text. */

/**
 * A definition. It belongs to no device, and is compiled at the first call with each set of types.
 * It lasts as long as the process, and defining the same text again gives the same one.
 */
typedef struct ndcl_kernel ndcl_kernel;

typedef struct ndcl_kernel_options {
    size_t size;
    /** OpenCL C that comes before the body: helper functions, types, macros and constants. */
    const char *preamble;
    /**
     * Nonzero checks each index into a whole array. Every call then waits for its kernel, and fails
     * with NDCL_ERROR_SHAPE if an index was out of bounds. No memory out of bounds is touched.
     */
    int32_t check_bounds;
    int32_t reserved; /**< Zero. */
} ndcl_kernel_options;

/** What a parameter is declared as. */
typedef enum ndcl_role {
    NDCL_NO_ROLE = 0,
    NDCL_ROLE_SCALAR = 1,
    NDCL_ROLE_IN = 2,
    NDCL_ROLE_OUT = 3,
    NDCL_ROLE_INOUT = 4
} ndcl_role;

/** The role of a call's argument, counted from 0. Past the last it is NDCL_NO_ROLE. */
NDCL_API ndcl_role ndcl_argument_role(const ndcl_kernel *kernel, int index);

/* ---- Maps --------------------------------------------------------------------------------- */

/** Defines a kernel whose body runs once for each element. `options` may be null. */
NDCL_API ndcl_status ndcl_define_map(const ndcl_kernel **kernel, const char *declaration,
                                     const char *body, const ndcl_kernel_options *options);

/**
 * Runs a map in one launch. NDCL_ARGS(a, b, c) spells both `count` and `arguments`.
 *
 * An `out` argument may be ndcl_new(&result), which gets the shape that the other arguments
 * broadcast to. Whole axes, written ":", and indices take no part in that. So a new `v` of
 * "lap(out T v, in T u[:], index i)" has rank 0: allocate it first, to have the body run for each
 * i.
 */
NDCL_API ndcl_status ndcl_call(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                               const ndcl_array *arguments);

/* ---- Reductions and searches -------------------------------------------------------------- */

/**
 * Defines a reduction. The first parameter is the result, as in "dot(out T total, in T x, in T y)".
 * For each element it starts as `identity`, and the body may assign to it: "total = x * y;".
 * `combine` is an expression in two such values, `a` and `b`, that is associative and commutative.
 */
NDCL_API ndcl_status ndcl_define_reduction(const ndcl_kernel **kernel, const char *declaration,
                                           const char *body, const char *combine,
                                           const char *identity,
                                           const ndcl_kernel_options *options);

/**
 * Reduces along `axes` of the shape that the inputs broadcast to. The result may be
 * ndcl_new(&result). Of the options, only `keep_axes` may be set.
 */
NDCL_API ndcl_status ndcl_call_reduction(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                                         const ndcl_array *arguments, ndcl_axes axes,
                                         const ndcl_reduce_options *options);

/**
 * Defines a search. The first parameter is the result, as in "out i64 first, in T x, T limit".
 * `test` is an expression in the others, such as "fabs(x) > limit".
 */
NDCL_API ndcl_status ndcl_define_search(const ndcl_kernel **kernel, const char *declaration,
                                        const char *test, const ndcl_kernel_options *options);

/** As ndcl_find: the first or last index along `axes` at which the test holds, or else -1. */
NDCL_API ndcl_status ndcl_call_search(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                                      const ndcl_array *arguments, ndcl_axes axes,
                                      const ndcl_find_options *options);

/* ---- Raw kernels -------------------------------------------------------------------------- */

/**
 * Defines a kernel whose body is that of an OpenCL kernel, and takes whole arrays and scalars.
 * `group` is its work-group, in 1 to 3 dimensions.
 */
NDCL_API ndcl_status ndcl_define_raw(const ndcl_kernel **kernel, const char *declaration,
                                     const char *body, ndcl_shape group,
                                     const ndcl_kernel_options *options);

/**
 * Launches a raw kernel. `grid` counts work-items, has the rank of the kernel's group, and is
 * rounded up to whole groups. Its axis 0 is that of get_global_id(0).
 */
NDCL_API ndcl_status ndcl_call_raw(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                                   const ndcl_array *arguments, ndcl_shape grid);

/* ---- Compiling ahead ---------------------------------------------------------------------- */

/**
 * Adds a kernel to a manifest. `types` gives its generic types in the order of their first use, as
 * in "f32,i64", and may be null if it has none.
 */
NDCL_API ndcl_status ndcl_add_kernel(ndcl_manifest *manifest, const ndcl_kernel *kernel,
                                     const char *types);

/* ---- Literals ----------------------------------------------------------------------------- */

#ifdef __cplusplus
}

extern "C++" {
template <int count> struct ndcl_argument_list {
    ndcl_array items[count];
    const ndcl_array *data() const
    {
        return items;
    }
};

template <typename... Arrays>
inline ndcl_argument_list<sizeof...(Arrays)> ndcl_arguments_from(Arrays... arrays)
{
    return {{arrays...}};
}
}

#define NDCL_ARGS(...)                                                                             \
    static_cast<int>(sizeof(ndcl_arguments_from(__VA_ARGS__)) / sizeof(ndcl_array)),               \
        ndcl_arguments_from(__VA_ARGS__).data()

#else

/** Spells a count and a list of arrays, in C and in C++. */
#define NDCL_ARGS(...) NDCL_LIST(ndcl_array, __VA_ARGS__)

#endif

#endif
