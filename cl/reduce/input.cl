// Where the elements of a built-in reduction come from: an array. map_reduce/map_reduce.cl is the
// other source.
//
// Takes from C:
//   input_t   an element of the input
//   result_t  an element of the result
// From reduce/operators.cl:
//   state     a partial result

typedef global const input_t *source;

// `partials` holds a state for each chunk of each output.
#define REDUCE_ARGUMENTS                                                                           \
    global result_t *restrict result, global const input_t *restrict array,                        \
        global state *restrict partials, global input_t *restrict third, reduce_parameters p

// Gives a kernel its `input`, `result` and `third`.
#define OPEN_ARGUMENTS const source input = START_AT(input_t, array, p.offset[SOURCE])
