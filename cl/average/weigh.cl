// Makes the terms of a weighted mean. The parameters are declared in lib/families/average/family.c.
//
// Takes from C:
//   number        the type that is computed in
//   T_IS_COMPLEX  1 if the source is complex
//   ndcl_values   a struct of the parameters' values: ndcl_0, ndcl_1 and so on
// From average/term.cl:
//   input_t       a weighted element, and its weight

INLINE input_t ndcl_compute(ndcl_values *given)
{
#if T_IS_COMPLEX
    const number x = (number)(given->ndcl_1.x, given->ndcl_1.y);
#else
    const number x = given->ndcl_1;
#endif
    const bool is_skipped = given->ndcl_3 & is_nan(x);
    return (input_t){is_skipped ? (number)0 : x * given->ndcl_2, is_skipped ? 0 : given->ndcl_2};
}
