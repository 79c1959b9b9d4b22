// What a raw kernel needs of ours. The kernel itself is in the user's scope, since local memory can
// be declared only in a kernel's outermost block.

typedef raw_parameters ndcl_grid;
typedef argument_block ndcl_block;
typedef buffer_set ndcl_buffers;

#define GET(n) values.ndcl_##n = ndcl_given##n(buffers, given, 0);

INLINE ndcl_values ndcl_unpack(const buffer_set *buffers, const argument_block *given)
{
    ndcl_values values;
    EACH_PARAMETER(GET)
    return values;
}

INLINE long ndcl_grid_size(const raw_parameters *grid, uint axis)
{
    return axis < GRID_AXES ? grid->length[axis] : 1;
}
