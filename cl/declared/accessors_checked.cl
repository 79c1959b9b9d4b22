// Replaces the accessors of elements with ones that stay in bounds.

#undef ndcl_step
#undef ndcl_value
#undef ndcl_place

#define ndcl_step(array, axis, index)                                                              \
    ndcl_checked_step((array).ndcl_report, (array).ndcl_number, axis, (long)(index),               \
                      (array).ndcl_length[axis], (array).ndcl_stride[axis])
#define ndcl_value(array, number, offset) ndcl_checked_element##number(&(array), offset)
#define ndcl_place(array, number, offset) (*ndcl_checked_place##number(&(array), offset))
