// Template: each work-item of NAME loads DEPTH rows of PACK elements of every input, runs the body
// on each, and stores the outputs. In a tile it moves a transposed operand by its columns, so the
// registers do the transposing, and a wave covers whole sectors both ways.

#define FOR_PARAMETER(n, name) JOIN(NAME, ndcl_##name##n)
#define DECLARE(n) FOR_PARAMETER(n, held) held##n;
#define LOAD(n) FOR_PARAMETER(n, load)(&held##n, &buffers, &given, &own);
#define GET(n) values.ndcl_##n = FOR_PARAMETER(n, get)(&held##n, &buffers, &given, &own, i, j);
#define PUT(n) FOR_PARAMETER(n, put)(&held##n, i, j, &values.ndcl_##n);
#define STORE(n) FOR_PARAMETER(n, store)(&held##n, &buffers, &given, &own);

// Spelled out, since Intel's compiler will not unroll a loop around a long body, and then leaves
// the elements in memory.
#define EACH_OF_4(step, k) step(k) step(k + 1) step(k + 2) step(k + 3)
#define EACH_OF_16(step)                                                                           \
    EACH_OF_4(step, 0) EACH_OF_4(step, 4) EACH_OF_4(step, 8) EACH_OF_4(step, 12)
#define COMPUTE(k)                                                                                 \
    if (k < DEPTH * PACK) {                                                                        \
        const int i = (k) % PACK, j = (k) / PACK;                                                  \
        if (i < own.left[ACROSS] && j < own.left[DOWN]) {                                          \
            ndcl_values values;                                                                    \
            EACH_PARAMETER(GET)                                                                    \
            ndcl_body(&values);                                                                    \
            EACH_PARAMETER(PUT)                                                                    \
        }                                                                                          \
    }

KERNEL_OF(GROUP) NAME(MAP_ARGUMENTS(PARAMETERS))
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    patch own;
    if (!FIND_PATCH(&own, &p, GROUP, PACK, TILE_LANES)) return;

    EACH_PARAMETER(DECLARE)
    EACH_PARAMETER(LOAD)
    EACH_OF_16(COMPUTE)
    EACH_PARAMETER(STORE)
}
