#include "base/functions.h"

static const function_info functions[] = {
    [NDCL_ADD] = {"add", FORM_BINARY, ANYTHING, "z = add(x, y);", BY_INTEGER_WIDTH},
    [NDCL_SUBTRACT] = {"subtract", FORM_BINARY, NUMBERS, "z = x - y;", BY_INTEGER_WIDTH,
                       REFUSES_BOOL},
    [NDCL_MULTIPLY] = {"multiply", FORM_BINARY, ANYTHING, "z = multiply(x, y);", BY_INTEGER_WIDTH},
    [NDCL_DIVIDE] = {"divide", FORM_BINARY, INEXACTS, "z = divide(x, y);", .others = WIDENS_TO_F64},
    [NDCL_FLOOR_DIVIDE] = {"floor_divide", FORM_BINARY, REALS, "z = floored_quotient(x, y);"},
    [NDCL_REMAINDER] = {"remainder", FORM_BINARY, REALS, "z = floored_remainder(x, y);"},
    [NDCL_FMOD] = {"fmod", FORM_BINARY, REALS, "z = truncated_remainder(x, y);"},
    [NDCL_POWER] = {"power", FORM_BINARY, NUMBERS, "z = power(x, y);"},
    [NDCL_NEGATIVE] = {"negative", FORM_UNARY, NUMBERS, "z = -x;", BY_INTEGER_WIDTH, REFUSES_BOOL},
    [NDCL_ABSOLUTE] = {"absolute", FORM_PART, ANYTHING, "z = absolute(x);",
                       .keeps = BOOLS | UNSIGNEDS},
    [NDCL_SIGN] = {"sign", FORM_UNARY, NUMBERS, "z = sign_of(x);", .others = REFUSES_BOOL},
    [NDCL_SQUARE] = {"square", FORM_UNARY, NUMBERS, "z = multiply(x, x);", BY_INTEGER_WIDTH},

    [NDCL_EQUAL] = {"equal", FORM_COMPARISON, ANYTHING},
    [NDCL_NOT_EQUAL] = {"not_equal", FORM_COMPARISON, ANYTHING},
    [NDCL_LESS] = {"less", FORM_COMPARISON, ANYTHING},
    [NDCL_LESS_EQUAL] = {"less_equal", FORM_COMPARISON, ANYTHING},
    [NDCL_GREATER] = {"greater", FORM_COMPARISON, ANYTHING},
    [NDCL_GREATER_EQUAL] = {"greater_equal", FORM_COMPARISON, ANYTHING},

    [NDCL_LOGICAL_AND] = {"logical_and", FORM_BINARY, BOOLS, "z = x & y;",
                          .others = TAKES_AS_TRUTHS},
    [NDCL_LOGICAL_OR] = {"logical_or", FORM_BINARY, BOOLS, "z = x | y;", .others = TAKES_AS_TRUTHS},
    [NDCL_LOGICAL_XOR] = {"logical_xor", FORM_BINARY, BOOLS, "z = x ^ y;",
                          .others = TAKES_AS_TRUTHS},
    [NDCL_LOGICAL_NOT] = {"logical_not", FORM_UNARY, BOOLS, "z = !x;", .others = TAKES_AS_TRUTHS},

    [NDCL_BITWISE_AND] = {"bitwise_and", FORM_BINARY, EXACTS, "z = x & y;", BY_INTEGER_WIDTH},
    [NDCL_BITWISE_OR] = {"bitwise_or", FORM_BINARY, EXACTS, "z = x | y;", BY_INTEGER_WIDTH},
    [NDCL_BITWISE_XOR] = {"bitwise_xor", FORM_BINARY, EXACTS, "z = x ^ y;", BY_INTEGER_WIDTH},
    [NDCL_INVERT] = {"invert", FORM_UNARY, EXACTS, "z = T_IS_BOOL ? !x : ~x;", BY_INTEGER_WIDTH},
    [NDCL_LEFT_SHIFT] = {"left_shift", FORM_BINARY, INTEGERS, "z = shifts_all_out(y) ? 0 : x << y;",
                         BY_INTEGER_WIDTH},
    [NDCL_RIGHT_SHIFT] = {"right_shift", FORM_BINARY, INTEGERS,
                          "z = shifts_all_out(y) ? -(x < 0) : x >> y;"},

    [NDCL_MINIMUM] = {"minimum", FORM_BINARY, ANYTHING, "z = least(x, y);"},
    [NDCL_MAXIMUM] = {"maximum", FORM_BINARY, ANYTHING, "z = greatest(x, y);"},
    [NDCL_FMIN] = {"fmin", FORM_BINARY, ANYTHING, "z = is_less(x, y) | is_nan(y) ? x : y;"},
    [NDCL_FMAX] = {"fmax", FORM_BINARY, ANYTHING, "z = is_less(y, x) | is_nan(y) ? x : y;"},
    [NDCL_CLIP] = {"clip", FORM_CLIP, ANYTHING, "z = least(greatest(x, low), high);"},
    [NDCL_WHERE] = {"where", FORM_WHERE, ANYTHING, "z = condition ? x : y;", BY_WIDTH},

    [NDCL_ISNAN] = {"isnan", FORM_TEST, ANYTHING, "z = is_nan(x);", .zeroes = EXACTS},
    [NDCL_ISINF] = {"isinf", FORM_TEST, ANYTHING, "z = is_infinite(x);", .zeroes = EXACTS},
    [NDCL_ISFINITE] = {"isfinite", FORM_TEST, ANYTHING, "z = !(is_nan(x) | is_infinite(x));",
                       .affirms = EXACTS},
    [NDCL_SIGNBIT] = {"signbit", FORM_TEST, BOOLS | REALS, "z = is_negative(x);",
                      .zeroes = BOOLS | UNSIGNEDS},
    [NDCL_COPYSIGN] = {"copysign", FORM_BINARY, FLOATS, "z = copysign(x, y);"},
    [NDCL_FLOOR] = {"floor", FORM_UNARY, BOOLS | REALS, "z = floor(x);", .keeps = EXACTS},
    [NDCL_CEIL] = {"ceil", FORM_UNARY, BOOLS | REALS, "z = ceil(x);", .keeps = EXACTS},
    [NDCL_TRUNC] = {"trunc", FORM_UNARY, BOOLS | REALS, "z = trunc(x);", .keeps = EXACTS},
    [NDCL_RINT] = {"rint", FORM_UNARY, INEXACTS, "z = rint(x);"},

    [NDCL_SQRT] = {"sqrt", FORM_UNARY, INEXACTS, "z = MATH(sqrt)(x);"},
    [NDCL_CBRT] = {"cbrt", FORM_UNARY, FLOATS, "z = cbrt(x);"},
    [NDCL_HYPOT] = {"hypot", FORM_BINARY, FLOATS, "z = hypot(x, y);"},
    [NDCL_EXP] = {"exp", FORM_UNARY, INEXACTS, "z = MATH(exp)(x);"},
    [NDCL_EXP2] = {"exp2", FORM_UNARY, FLOATS, "z = exp2(x);"},
    [NDCL_EXPM1] = {"expm1", FORM_UNARY, FLOATS, "z = expm1(x);"},
    [NDCL_LOG] = {"log", FORM_UNARY, INEXACTS, "z = MATH(log)(x);"},
    [NDCL_LOG2] = {"log2", FORM_UNARY, FLOATS, "z = log2(x);"},
    [NDCL_LOG10] = {"log10", FORM_UNARY, FLOATS, "z = log10(x);"},
    [NDCL_LOG1P] = {"log1p", FORM_UNARY, FLOATS, "z = log1p(x);"},

    [NDCL_SIN] = {"sin", FORM_UNARY, FLOATS, "z = sin(x);"},
    [NDCL_COS] = {"cos", FORM_UNARY, FLOATS, "z = cos(x);"},
    [NDCL_TAN] = {"tan", FORM_UNARY, FLOATS, "z = tan(x);"},
    [NDCL_ARCSIN] = {"arcsin", FORM_UNARY, FLOATS, "z = asin(x);"},
    [NDCL_ARCCOS] = {"arccos", FORM_UNARY, FLOATS, "z = acos(x);"},
    [NDCL_ARCTAN] = {"arctan", FORM_UNARY, FLOATS, "z = atan(x);"},
    [NDCL_ARCTAN2] = {"arctan2", FORM_BINARY, FLOATS, "z = atan2(x, y);"},
    [NDCL_SINH] = {"sinh", FORM_UNARY, FLOATS, "z = sinh(x);"},
    [NDCL_COSH] = {"cosh", FORM_UNARY, FLOATS, "z = cosh(x);"},
    [NDCL_TANH] = {"tanh", FORM_UNARY, FLOATS, "z = tanh(x);"},
    [NDCL_ARCSINH] = {"arcsinh", FORM_UNARY, FLOATS, "z = asinh(x);"},
    [NDCL_ARCCOSH] = {"arccosh", FORM_UNARY, FLOATS, "z = acosh(x);"},
    [NDCL_ARCTANH] = {"arctanh", FORM_UNARY, FLOATS, "z = atanh(x);"},

    [NDCL_REAL] = {"real", FORM_PART, ANYTHING, "z = x.x;", .keeps = BOOLS | REALS},
    [NDCL_IMAG] = {"imag", FORM_PART, ANYTHING, "z = x.y;", .zeroes = BOOLS | REALS},
    [NDCL_CONJ] = {"conj", FORM_UNARY, NUMBERS, "z = complex_conj(x);", .keeps = REALS},
    [NDCL_ANGLE] = {"angle", FORM_PART, INEXACTS, "z = angle_of(x);"},
};

bool is_function(int function)
{
    return function >= FIRST_FUNCTION && function <= LAST_FUNCTION;
}

const function_info *describe_function(int function)
{
    return &functions[function];
}

int count_inputs(int function)
{
    static const int counts[] = {
        [FORM_UNARY] = 1,      [FORM_PART] = 1, [FORM_TEST] = 1,  [FORM_BINARY] = 2,
        [FORM_COMPARISON] = 2, [FORM_CLIP] = 3, [FORM_WHERE] = 3,
    };
    return counts[functions[function].form];
}

int computing_type(int function, int input)
{
    const function_info *info = &functions[function];
    if (is_among(input, info->classes)) return input;
    if (info->others == TAKES_AS_TRUTHS) return NDCL_BOOL;
    if (is_inexact(input) || info->others == REFUSES_BOOL) return NDCL_NO_TYPE;
    if (info->classes & INTEGERS) return NDCL_I8;
    // NumPy's angle is arctan2(0, x), and a bool that meets that 0 becomes i64.
    if (info->others == WIDENS_TO_F64 || (function == NDCL_ANGLE && input == NDCL_BOOL))
        return NDCL_F64;
    return promote_types(input, NDCL_F16);
}

int function_result_type(int function, int computing)
{
    const function_form form = functions[function].form;
    if (form == FORM_TEST || form == FORM_COMPARISON) return NDCL_BOOL;
    return form == FORM_PART ? real_part_type(computing) : computing;
}

int serving_type(sharing shared, int type)
{
    if (shared == BY_TYPE || (shared == BY_INTEGER_WIDTH && !is_among(type, INTEGERS))) return type;
    for (int bits = NDCL_U8; bits <= NDCL_U64; bits++) {
        if (describe_type(bits)->width == describe_type(type)->width) return bits;
    }
    return type;
}

const char *ndcl_function_name(ndcl_function function)
{
    return is_function((int)function) ? functions[function].name : NULL;
}

int ndcl_function_inputs(ndcl_function function)
{
    return is_function((int)function) ? count_inputs((int)function) : 0;
}
