// Template: computes LOADS packs of elements for kernel NAME. All loads come before any use, so
// that they are in flight together.

#define COMPUTE JOIN(NAME, _compute)
#define FOR_PARAMETER(n, name) JOIN(NAME, ndcl_##name##n)
#define DECLARE(n) FOR_PARAMETER(n, pack) held##n[LOADS];
#define LOAD(n) FOR_PARAMETER(n, load)(held##n, input, at, stride, p->packed);
#define BEGIN(n) values.ndcl_##n = ndcl_given##n(&input->buffers, input->given, 0);
#define GET(n) FOR_PARAMETER(n, get)(&values.ndcl_##n, &held##n[j], input, &at[j], stride, k);

INLINE void COMPUTE(input_t (*computed)[PACK], source input, const offsets *at,
                    const reduce_parameters *p, walk packed)
{
    LOOK_UP(walk_axis, innermost, p->axes, LENGTH_OF(p->axes), packed.first);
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
