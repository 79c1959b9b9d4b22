// Lets common/arithmetic.cl work on a built-in map's T.
//
// Takes from C:
//   T             the type that is computed in
//   T_real        the type of its real part
//   T_BITS        the width of T in bits
//   T_IS_FLOAT    1 if it is a real floating type
//   T_IS_COMPLEX  1 if it is complex

typedef T number;
typedef T_real real;

#if T_BITS == (T_IS_COMPLEX ? 128 : 64)
#define CONSTANT(name) name
#else
#define CONSTANT(name) name##_F
#endif

#if T_IS_COMPLEX
#define NUMBER_CLASS CLASS_COMPLEX
#elif T_IS_FLOAT
#define NUMBER_CLASS CLASS_FLOAT
#else
#define NUMBER_CLASS CLASS_INTEGER
#endif
