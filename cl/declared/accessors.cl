// What a body uses on a whole array. The `at` macros, one for each rank, are made of the last
// three.
//
// Takes from declared/arguments.cl:
//   ndcl_index  index_t, under a name that the user's text keeps

#define len(array) ((array).ndcl_length[0])
#define shape(array, axis) ((array).ndcl_length[axis])

#define ndcl_step(array, axis, index) ((ndcl_index)(index) * (array).ndcl_stride[axis])
#define ndcl_value(array, number, offset) ndcl_element##number(&(array), offset)
#define ndcl_place(array, number, offset) ((array).ndcl_first[offset])
