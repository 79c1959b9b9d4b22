// Where the elements of a user's reduction or search come from: each is computed from the mapped
// parameters, which have a column each. The first parameter is the result, so its column is TARGET.
//
// The entries are those of the built-in reductions, and reach the user's body, ndcl_compute, so:
//   GPU  reduce/reduce_gpu.cl or short_gpu.cl calls COMPUTE_PACKS in map_reduce_gpu.cl, which reads
//        each parameter through operand_gpu.cl.
//   CPU  reduce/reduce_cpu.cl calls an add_ function in map_reduce_cpu.cl, which reads each
//        parameter through operand_cpu.cl.
// reduce/operators.cl then calls ndcl_identity and ndcl_combine.
//
// Takes from C:
//   input_t         an element of the input
//   result_t        an element of the result
//   TESTED          defined in a user's search
//   DECLARED        defined in a user's reduction
//   WEIGHTED_MEAN   defined in a weighted mean, whose elements average/weigh.cl computes
//   EACH_BUFFER     applies a macro to each buffer's number
// From declared/arguments.cl:
//   argument_block  the words that hold scalars, offsets, shapes and small host arrays
//   buffer_set      all the kernel's buffers
//   DECLARE_BUFFER  declares buffer n as an argument
//   NAME_BUFFER     names buffer n in a list
//   ndcl_inline     INLINE, under a name that the user's text keeps
// From reduce/operators.cl:
//   state           a partial result
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

ndcl_inline ndcl_type0 ndcl_identity(void);
ndcl_inline ndcl_type0 ndcl_combine(ndcl_type0 a, ndcl_type0 b);
#if defined(TESTED)
ndcl_inline bool ndcl_compute(ndcl_values *ndcl_in);
#elif defined(DECLARED)
ndcl_inline ndcl_type0 ndcl_compute(ndcl_values *ndcl_in);
#elif defined(WEIGHTED_MEAN)
INLINE input_t ndcl_compute(ndcl_values *ndcl_in);
#else
ndcl_inline input_t ndcl_compute(ndcl_values *ndcl_in);
#endif

typedef struct {
    buffer_set buffers;
    const argument_block *given;
} operands;

typedef const operands *source;

#define REDUCE_ARGUMENTS                                                                           \
    EACH_BUFFER(DECLARE_BUFFER)                                                                    \
    global state *restrict partials, reduce_parameters p, argument_block given

#define OPEN_ARGUMENTS                                                                             \
    const operands opened = {{{EACH_BUFFER(NAME_BUFFER)}}, &given};                                \
    const source input = &opened;                                                                  \
    global result_t *const result = buffer0;                                                       \
    global input_t *const third = 0
