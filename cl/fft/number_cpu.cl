// What a CPU's butterflies work on. A `pair` is one complex value, as in memory. A `number` has a
// value from each of FFT_LANES lines, which are a *bundle*.
//
// Takes from C:
//   REAL  float or double

typedef REAL real;
typedef JOIN(REAL, 2) pair;
typedef JOIN(REAL, 8) lanes;
typedef struct {
    lanes x, y;
} number;
#define NUMBER(x, y) ((number){(lanes)(x), (lanes)(y)})
