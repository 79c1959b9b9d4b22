// Maps block by block. Operands that are not contiguous are staged in the first-level cache, so
// that whatever the strides, the body stands once in a plain loop that the compiler can turn into
// vectors. Outputs have stages of their own, which it can see that no input overlaps.

#define DECLARE(n)                                                                                 \
    __attribute__((aligned(LINE_BYTES))) ndcl_staged##n in##n[VOLUME], out##n[VOLUME];
#define LOAD(n) const ndcl_staged##n *from##n = ndcl_load##n(in##n, &buffers, &given, &p, &block);
#define GET(n) values.ndcl_##n = ndcl_get##n(from##n, &buffers, &given, k);
#define PUT(n) ndcl_put##n(out##n, k, &values.ndcl_##n);
#define STORE(n) ndcl_store##n(out##n, &buffers, &given, &p, &block);

KERNEL_OF(1) NAME(MAP_ARGUMENTS(map_parameters))
{
    const buffer_set buffers = {{EACH_BUFFER(NAME_BUFFER)}};
    EACH_PARAMETER(DECLARE)

    const long first = get_group_id(0) * p.head.share;
    for (long job = first; job < min(first + p.head.share, p.head.jobs); job++) {
        patch block;
        locate_job(&block, &p, job, MAP_SIDES);
        UNROLLED (side, MAP_SIDES)
            block.left[side] = min(block.left[side], (long)p.head.side[side].job_step);

        EACH_PARAMETER(LOAD)
        const long count = block.left[ACROSS] * block.left[DOWN];
        VECTORISED_IF_SAFE
        for (long k = 0; k < count; k++) {
            ndcl_values values;
            EACH_PARAMETER(GET)
            ndcl_body(&values);
            EACH_PARAMETER(PUT)
        }
        EACH_PARAMETER(STORE)
    }
}
