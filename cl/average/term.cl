// The element of a weighted mean, which the kernels of map_reduce/map_reduce.cl add up.
//
// Takes from C:
//   number  the type that is computed in
//   real    the type of a number's real part

typedef struct {
    COPIED number weighted;
    COPIED real weight;
} input_t;

#define to_number(term) (term).weighted
