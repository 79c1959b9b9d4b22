// Template: each work-item of NAME loads DEPTH rows of PACK elements of every input, runs the body
// on each, and stores the outputs. In a tile it moves a transposed operand by its columns, so the
// registers do the transposing, and a wave covers whole sectors both ways.

#define FOR_PARAMETER(n, name) JOIN(NAME, ndcl_##name##n)
#define DECLARE(n) FOR_PARAMETER(n, held) held##n;
#define LOAD(n) FOR_PARAMETER(n, load)(&held##n, &buffers, &given, &p, &own);
#define GET(n) values.ndcl_##n = FOR_PARAMETER(n, get)(&held##n, &buffers, &given, &own, i, j);
#define PUT(n) FOR_PARAMETER(n, put)(&held##n, i, j, &values.ndcl_##n);
#define STORE(n) FOR_PARAMETER(n, store)(&held##n, &buffers, &given, &p, &own);

KERNEL_OF(GROUP) NAME(MAP_ARGUMENTS)
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    const uint lane = get_local_id(0);
    const count_t job =
        TILE_LANES ? (count_t)get_group_id(0) : (count_t)get_group_id(0) * GROUP + lane;
    if (job >= (count_t)p.head.jobs) return;

    patch own;
    locate_job(&own, &p, job, TILE_LANES ? 2 : 1);
#if TILE_LANES
    enum { WAVE_ACROSS = 8, WAVE_DOWN = 4, WAVES_ACROSS = TILE_LANES / WAVE_ACROSS };
    const uint wave = lane / (WAVE_ACROSS * WAVE_DOWN);
    const uint place[MAP_SIDES] = {wave % WAVES_ACROSS * WAVE_ACROSS + lane % WAVE_ACROSS,
                                   wave / WAVES_ACROSS * WAVE_DOWN +
                                       lane / WAVE_ACROSS % WAVE_DOWN};
    if (!enter_side(&own, &p, ACROSS, place[ACROSS], PACK)) return;
    if (!enter_side(&own, &p, DOWN, place[DOWN], DEPTH)) return;
#else
    enter_side(&own, &p, ACROSS, 0, PACK);
#endif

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
