// Template: computes LOADS packs of elements for kernel NAME. All loads come before any use, so
// that they are in flight together.

#define COMPUTE JOIN(NAME, _compute)
#define FOR_PARAMETER(n, name) JOIN(NAME, ndcl_##name##n)
#define DECLARE(n) FOR_PARAMETER(n, pack) held##n[LOADS];
#define LOAD(n) FOR_PARAMETER(n, load)(held##n, input, at, stride, p->packed);
#define GET(n) values.ndcl_##n = FOR_PARAMETER(n, get)(&held##n[j], input, &at[j], stride, k);

INLINE void COMPUTE(input_t (*computed)[PACK], source input, const offsets *at,
                    const reduce_parameters *p, walk packed)
{
    const long *stride = p->axes[packed.first].stride;
    EACH_PARAMETER(DECLARE)
    EACH_PARAMETER(LOAD)
    UNROLLED (j, LOADS) {
        UNROLLED (k, PACK) {
            ndcl_values values;
            EACH_PARAMETER(GET)
            computed[j][k] = ndcl_compute(&values);
        }
    }
}
