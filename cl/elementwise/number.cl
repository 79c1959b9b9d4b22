// Lets common/arithmetic.cl work on a built-in map's T.

typedef T number;
typedef T_real real;

#if T_IS_COMPLEX
#define NUMBER_CLASS CLASS_COMPLEX
#elif T_IS_FLOAT
#define NUMBER_CLASS CLASS_FLOAT
#else
#define NUMBER_CLASS CLASS_INTEGER
#endif
