// What the reduction kernels of both shapes share.
//
// Takes from C:
//   input_t        an element of the input
//   number         the type that is computed in
//   result_t       an element of the result
//   to_number      makes a number of an input_t
//   to_input       makes an input_t of a number
//   FIND           defined in a search
//   FIND_BY_ARRAY  defined in a search whose thresholds are an array
//   DECLARED       defined if a user gives the identity and how to combine
// From reduce/operators.cl:
//   state          a partial result
//   merged         the same for several chunks
//   CONSTANT_AS    the operator's constant, such as a threshold, as some type
//   HAS_VALUES     defined if a state holds a value beside its index

// A tree keeps rounding errors small and leaves the additions independent. `count` is a constant
// power of two, up to 16.
INLINE state combine_tree(state *states, int count)
{
    UNROLLED (level, 4) {
        const int span = 1 << level;
        UNROLLED_LATE (pair, count / span / 2)
            states[2 * pair * span] =
                combine(states[2 * pair * span], states[(2 * pair + 1) * span]);
    }
    return states[0];
}

// Neighbouring jobs read neighbouring memory.
INLINE void split_job(const reduce_parameters *p, count_t job, count_t *block, count_t *chunk)
{
    const count_t inner = take_digit(&job, p->reduced_is_inner ? p->chunks : p->blocks);
    *block = p->reduced_is_inner ? job : inner;
    *chunk = p->reduced_is_inner ? inner : job;
}

// Whether an earlier pass has already found this output's answer.
INLINE bool is_settled(global const result_t *result, const reduce_parameters *p, offsets output)
{
#ifdef FIND
    return p->resumes && result[p->offset[TARGET] + output.of[TARGET]] != NOT_FOUND;
#else
    return false;
#endif
}

INLINE bool has_thresholds(const reduce_parameters *p)
{
#ifdef FIND_BY_ARRAY
    return true;
#else
    return false;
#endif
}

// Lifts the element that lies `within` the reduced axes of an output.
INLINE state lift_at(input_t element, global const input_t *third, const reduce_parameters *p,
                     offsets output, offsets within)
{
    const number threshold =
        has_thresholds(p) ? to_number(third[p->offset[THIRD] + output.of[THIRD] + within.of[THIRD]])
                          : CONSTANT_AS(number, &p->arguments);
    return lift(element, (index_t)p->first_index + within.of[TARGET], threshold, &p->arguments);
}

INLINE void store_result(global result_t *result, global input_t *third, const reduce_parameters *p,
                         offsets output, merged total)
{
    if (is_settled(result, p, output)) return;
#ifdef DECLARED
    if (p->resumes) total = combine(result[p->offset[TARGET] + output.of[TARGET]], total);
#endif
    result[p->offset[TARGET] + output.of[TARGET]] = finish(total, &p->arguments);
#ifdef HAS_VALUES
    if (p->has_third) third[p->offset[THIRD] + output.of[THIRD]] = to_input(total.value);
#endif
}
