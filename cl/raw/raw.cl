// What a raw kernel needs of ours. The kernel itself is in the user's scope, since local memory can
// be declared only in a kernel's outermost scope.
//
// Takes from C:
//   EACH_PARAMETER  applies a macro to each parameter's number
// From declared/arguments.cl:
//   OWN_OF          names something of parameter n
//   argument_block  the words that hold scalars, offsets, shapes and small host arrays
//   buffer_set      all the kernel's buffers
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

typedef raw_parameters ndcl_grid;
typedef argument_block ndcl_argument_block;
typedef buffer_set ndcl_buffers;

#define GET(n) values.ndcl_##n = OWN_OF(n, make_value)(buffers, given, 0);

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

// Ends a body that has barriers. An idle launch skips them, and PoCL 3.1 then has all work-items
// branch as the first one does after the last, unless they meet again at another.
#ifdef RUNS_ON_CPU
#define ndcl_meet_again() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define ndcl_meet_again()
#endif
