// Template: each work-item of NAME loads DEPTH rows of PACK elements of every input, runs the body
// on each, and stores the outputs. In a tile it moves a transposed operand by its columns, so the
// registers do the transposing, and a wave covers whole sectors both ways.

#define FOR_PARAMETER(n, name) JOIN(NAME, ndcl_##name##n)
#define DECLARE(n) FOR_PARAMETER(n, held) held##n;
#define LOAD(n) FOR_PARAMETER(n, load)(&held##n, &buffers, &given, &own);
#define GET(n) values.ndcl_##n = FOR_PARAMETER(n, get)(&held##n, &buffers, &given, &own, i, j);
#define PUT(n) FOR_PARAMETER(n, put)(&held##n, i, j, &values.ndcl_##n);
#define STORE(n) FOR_PARAMETER(n, store)(&held##n, &buffers, &given, &own);

KERNEL_OF(GROUP) NAME(MAP_ARGUMENTS(PARAMETERS))
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    patch own;
    if (!FIND_PATCH(&own, &p, GROUP, PACK, TILE_LANES)) return;

    EACH_PARAMETER(DECLARE)
    EACH_PARAMETER(LOAD)
    UNROLLED (j, DEPTH) {
        UNROLLED (i, PACK) {
            if (i >= own.left[ACROSS] || j >= own.left[DOWN]) continue;
            ndcl_values values;
            EACH_PARAMETER(GET)
            ndcl_body(&values);
            EACH_PARAMETER(PUT)
        }
    }
    EACH_PARAMETER(STORE)
}
