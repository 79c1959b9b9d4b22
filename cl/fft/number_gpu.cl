// What a GPU's butterflies work on: a `number` is one complex value, like a `pair` in memory.
//
// Takes from C:
//   REAL  float or double

typedef REAL real;
typedef JOIN(REAL, 2) pair;
typedef pair number;
#define NUMBER(x, y) ((number)(x, y))

// Only tests run these kernels on a CPU, whose compiler takes long over their unrolled loops.
#ifdef RUNS_ON_CPU
#undef UNROLLED
#define UNROLLED(k, count) _Pragma("nounroll") for (int k = 0; k < (count); k++)
#undef INLINE
#define INLINE static __attribute__((noinline))
#endif
