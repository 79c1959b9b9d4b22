// Template: RUN_FOR_USUAL(RUN) runs a patch's bodies by RUN(statement), which puts the statement
// before each. A kernel may have copies of them for the usual values of one parameter, where a
// constant removes branches or a loop. A CPU's compiler can then often make them into vectors.
//
// Takes from C:
//   EXPONENT     the number of the parameter that is a power's exponent, or -1
//   OUTCOMES     the number of the one that says what a comparison accepts, or -1
//   LOOPED_OVER  the number of a whole array whose length bounds a loop, or -1

#undef RUN_FOR_USUAL
#define VALUE_OF(n) JOIN(ndcl_make_value, n)(&buffers, &given, 0)

#define IF_SCALAR(RUN, n, value)                                                                   \
    if ((n == OUTCOMES || is_carried(&given, n)) && VALUE_OF(n) == (value))                        \
    RUN(values.JOIN(ndcl_, n) = (value)) else

#if EXPONENT >= 0

#define IF_EXPONENTS(RUN, a, b) IF_SCALAR(RUN, EXPONENT, a) IF_SCALAR(RUN, EXPONENT, b)
#define RUN_FOR_USUAL(RUN)                                                                         \
    IF_EXPONENTS(RUN, 2, 0.5f) IF_EXPONENTS(RUN, 3, -1) IF_SCALAR(RUN, EXPONENT, 4) RUN((void)0)

#elif OUTCOMES >= 0

#define IF_OUTCOMES(RUN, a, b) IF_SCALAR(RUN, OUTCOMES, a) IF_SCALAR(RUN, OUTCOMES, b)
#define RUN_FOR_USUAL(RUN)                                                                         \
    IF_OUTCOMES(RUN, IF_LESS, IF_GREATER)                                                          \
    IF_OUTCOMES(RUN, IF_LESS | IF_EQUAL, IF_GREATER | IF_EQUAL)                                    \
    IF_OUTCOMES(RUN, IF_EQUAL, IF_LESS | IF_GREATER | IF_UNORDERED) RUN((void)0)

#elif LOOPED_OVER >= 0

#define IF_LENGTH(RUN, length)                                                                     \
    if (VALUE_OF(LOOPED_OVER).ndcl_length[0] == length)                                            \
    RUN(values.JOIN(ndcl_, LOOPED_OVER).ndcl_length[0] = length) else
#define IF_LENGTHS(RUN, first) IF_LENGTH(RUN, first) IF_LENGTH(RUN, first + 1)
#define RUN_FOR_USUAL(RUN)                                                                         \
    IF_LENGTH(RUN, 2) IF_LENGTHS(RUN, 3) IF_LENGTHS(RUN, 5) IF_LENGTHS(RUN, 7) RUN((void)0)

#else

#define RUN_FOR_USUAL(RUN) RUN((void)0)

#endif
