// Template: computes LOADS packs of elements for kernel NAME. All loads come before any use, so
// that they are in flight together.
//
// Takes from C:
//   NAME            the kernel's name
//   PACK            elements in one access
//   input_t         an element of the input
//   EACH_PARAMETER  applies a macro to each parameter's number
//   LOADS           packs that a work-item computes at once
// From declared/argument_pack_gpu.cl:
//   SIZED_OF        names something of parameter n, for this kernel
// From map_reduce/map_reduce.cl:
//   source          where the elements come from
// From declared/arguments.cl:
//   OWN_OF          names something of parameter n
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

#define COMPUTE_PACKS JOIN(NAME, _compute)
#define DECLARE(n) SIZED_OF(n, pack) held##n[LOADS];
#define LOAD(n) SIZED_OF(n, load)(held##n, input, at, stride, p->in_packs);
#define BEGIN(n) values.ndcl_##n = OWN_OF(n, make_value)(&input->buffers, input->given, 0);
#define GET(n) SIZED_OF(n, get)(&values.ndcl_##n, &held##n[j], input, &at[j], stride, k);

INLINE void COMPUTE_PACKS(input_t (*computed)[PACK], source input, const offsets *at,
                          const reduce_parameters *p, walk along)
{
    LOOK_UP(walk_axis, innermost, p->axes, LENGTH_OF(p->axes), along.first);
    const long *stride = innermost->stride;
    EACH_PARAMETER(DECLARE)
    EACH_PARAMETER(LOAD)
    ndcl_values values;
    EACH_PARAMETER(BEGIN)
    UNROLLED (j, LOADS) {
        UNROLLED (k, PACK) {
            EACH_PARAMETER(GET)
            computed[j][k] = ndcl_compute(&values);
        }
    }
}
