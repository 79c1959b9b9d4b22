// What a GPU's butterflies work on: a `number` is one complex value, like a `pair` in memory.
//
// Takes from C:
//   REAL  float or double

typedef REAL real;
typedef JOIN(REAL, 2) pair;
typedef pair number;
#define NUMBER(x, y) ((number)(x, y))
