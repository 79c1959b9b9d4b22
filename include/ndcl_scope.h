/*
 * Scopes: streams that own the arrays made in them, keep their first error, and fuse their calls
 * into few kernels. docs/scopes.md is the manual.
 *
 *     ndcl_stream *scope;
 *     ndcl_begin_scope(s, &scope, NULL);
 *     ndcl_array d = ndcl_subtract(scope, x, means);
 *     ndcl_array distance = ndcl_reduced(scope, NDCL_SUM, ndcl_multiply(scope, d, d),
 *                                        NDCL_AXES(-1), NULL);
 *     ndcl_status status = ndcl_end_scope(scope, NDCL_KEEP(&distance));
 */
#ifndef NDCL_SCOPE_H
#define NDCL_SCOPE_H

#include <ndcl_math.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Scopes ------------------------------------------------------------------------------- */

typedef struct ndcl_scope_options {
    size_t size;
    /** Nonzero runs each call by itself and at once, here and in the scopes inside this one. */
    int32_t unfused;
    int32_t reserved; /**< Zero. */
} ndcl_scope_options;

/**
 * Begins a scope in `stream`, which may itself be a scope. Every function that takes a stream takes
 * a scope, and its work runs in order with that of `stream`. After a failure, every call on
 * `*scope` fails too, and it need not be ended. `options` may be null.
 */
NDCL_API ndcl_status ndcl_begin_scope(ndcl_stream *stream, ndcl_stream **scope,
                                      const ndcl_scope_options *options);

/**
 * Ends a scope, and any that are still open inside it. It releases the arrays that it owns, but for
 * the `count` that `kept` points to, which may be views. Each of those becomes an owner, and passes
 * to the enclosing scope, or else to the caller. One that the scope does not own is left as it is.
 *
 * The status and the message are those of the scope's first failure. The kept arrays that it owned
 * are then released and unset, and an enclosing scope fails too.
 */
NDCL_API ndcl_status ndcl_end_scope(ndcl_stream *scope, int count, ndcl_array *const *kept);

/**
 * Makes the scope the owner of an array that was made outside it, and returns that array. It is
 * for an array that the scope replaces, as in `u = step(scope, ndcl_adopted(scope, u))`.
 */
NDCL_API ndcl_array ndcl_adopted(ndcl_stream *scope, ndcl_array owner);

/* ---- Expressions -------------------------------------------------------------------------- */

/*
 * These return their result, so that calls nest. The scope owns it. After a failure it is unset,
 * and the scope's end reports why. They refuse a stream that is no scope.
 */

/** ndcl_apply with no options. */
NDCL_API ndcl_array ndcl_applied(ndcl_stream *scope, ndcl_function function, int count,
                                 const ndcl_array *inputs);

/** The same for the four commonest functions. */
NDCL_API ndcl_array ndcl_add(ndcl_stream *scope, ndcl_array x, ndcl_array y);
NDCL_API ndcl_array ndcl_subtract(ndcl_stream *scope, ndcl_array x, ndcl_array y);
NDCL_API ndcl_array ndcl_multiply(ndcl_stream *scope, ndcl_array x, ndcl_array y);
NDCL_API ndcl_array ndcl_divide(ndcl_stream *scope, ndcl_array x, ndcl_array y);

/** ndcl_reduce. `options` may be null. */
NDCL_API ndcl_array ndcl_reduced(ndcl_stream *scope, ndcl_reduction reduction, ndcl_array source,
                                 ndcl_axes axes, const ndcl_reduce_options *options);

/** ndcl_copy into a new row-major array, of `type` unless that is NDCL_NO_TYPE. */
NDCL_API ndcl_array ndcl_copied(ndcl_stream *scope, ndcl_array source, ndcl_type type);

/** ndcl_upload. */
NDCL_API ndcl_array ndcl_uploaded(ndcl_stream *scope, ndcl_array host);

/** ndcl_call of a map whose first parameter is the result. `arguments` are for the others. */
NDCL_API ndcl_array ndcl_called(ndcl_stream *scope, const ndcl_kernel *kernel, int count,
                                const ndcl_array *arguments);

/* ---- Literals ----------------------------------------------------------------------------- */

/** For ndcl_end_scope, when no array is to be kept. */
#define NDCL_KEEP_NONE 0, NULL

#ifdef __cplusplus
}

extern "C++" {
template <int count> struct ndcl_kept_list {
    ndcl_array *items[count];
    ndcl_array *const *data() const
    {
        return items;
    }
};

template <typename... Pointers>
inline ndcl_kept_list<sizeof...(Pointers)> ndcl_kept_from(Pointers... pointers)
{
    return {{pointers...}};
}
}

#define NDCL_KEEP(...)                                                                             \
    static_cast<int>(sizeof(ndcl_kept_from(__VA_ARGS__)) / sizeof(ndcl_array *)),                  \
        ndcl_kept_from(__VA_ARGS__).data()

#else

/** Spells a count and a list of pointers to arrays, as in NDCL_KEEP(&a, &b), in C and in C++. */
#define NDCL_KEEP(...) NDCL_LIST(ndcl_array *, __VA_ARGS__)

#endif

#endif
