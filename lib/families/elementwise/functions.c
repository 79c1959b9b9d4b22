#include "families/elementwise/functions.h"

#include "view/promotion.h"

static const function_info functions[] = {
    [NDCL_ADD] = {"add", FORM_BINARY, ANYTHING, .body = "z = add(x, y);", BY_INTEGER_WIDTH},
    [NDCL_SUBTRACT] = {"subtract", FORM_BINARY, NUMBERS, .body = "z = x - y;", BY_INTEGER_WIDTH,
                       REFUSES_BOOL},
    [NDCL_MULTIPLY] = {"multiply", FORM_BINARY, ANYTHING, .body = "z = multiply(x, y);",
                       BY_INTEGER_WIDTH},
    [NDCL_DIVIDE] = {"divide", FORM_BINARY, INEXACTS, .body = "z = divide(x, y);",
                     .others = WIDENS_TO_F64},
    [NDCL_FLOOR_DIVIDE] = {"floor_divide", FORM_BINARY, REALS,
                           .body = "z = floored_quotient(x, y);"},
    [NDCL_REMAINDER] = {"remainder", FORM_BINARY, REALS, .body = "z = floored_remainder(x, y);"},
    [NDCL_FMOD] = {"fmod", FORM_BINARY, REALS, .body = "z = truncated_remainder(x, y);"},
    [NDCL_POWER] = {"power", FORM_BINARY, NUMBERS, .body = "z = power(x, y);"},
    [NDCL_NEGATIVE] = {"negative", FORM_UNARY, NUMBERS, .body = "z = -x;", BY_INTEGER_WIDTH,
                       REFUSES_BOOL},
    [NDCL_ABSOLUTE] = {"absolute", FORM_PART, ANYTHING, .body = "z = absolute(x);",
                       .keeps = BOOLS | UNSIGNEDS},
    [NDCL_SIGN] = {"sign", FORM_UNARY, NUMBERS, .body = "z = sign_of(x);", .others = REFUSES_BOOL},
    [NDCL_SQUARE] = {"square", FORM_UNARY, NUMBERS, .body = "z = multiply(x, x);",
                     BY_INTEGER_WIDTH},

    [NDCL_EQUAL] = {"equal", FORM_COMPARISON, .classes = ANYTHING},
    [NDCL_NOT_EQUAL] = {"not_equal", FORM_COMPARISON, .classes = ANYTHING},
    [NDCL_LESS] = {"less", FORM_COMPARISON, .classes = ANYTHING},
    [NDCL_LESS_EQUAL] = {"less_equal", FORM_COMPARISON, .classes = ANYTHING},
    [NDCL_GREATER] = {"greater", FORM_COMPARISON, .classes = ANYTHING},
    [NDCL_GREATER_EQUAL] = {"greater_equal", FORM_COMPARISON, .classes = ANYTHING},

    [NDCL_LOGICAL_AND] = {"logical_and", FORM_BINARY, BOOLS, .body = "z = x & y;",
                          .others = TAKES_AS_TRUTHS},
    [NDCL_LOGICAL_OR] = {"logical_or", FORM_BINARY, BOOLS, .body = "z = x | y;",
                         .others = TAKES_AS_TRUTHS},
    [NDCL_LOGICAL_XOR] = {"logical_xor", FORM_BINARY, BOOLS, .body = "z = x ^ y;",
                          .others = TAKES_AS_TRUTHS},
    [NDCL_LOGICAL_NOT] = {"logical_not", FORM_UNARY, BOOLS, .body = "z = !x;",
                          .others = TAKES_AS_TRUTHS},

    [NDCL_BITWISE_AND] = {"bitwise_and", FORM_BINARY, EXACTS, .body = "z = x & y;",
                          BY_INTEGER_WIDTH},
    [NDCL_BITWISE_OR] = {"bitwise_or", FORM_BINARY, EXACTS, .body = "z = x | y;", BY_INTEGER_WIDTH},
    [NDCL_BITWISE_XOR] = {"bitwise_xor", FORM_BINARY, EXACTS, .body = "z = x ^ y;",
                          BY_INTEGER_WIDTH},
    [NDCL_INVERT] = {"invert", FORM_UNARY, EXACTS, .body = "z = T_IS_BOOL ? !x : ~x;",
                     BY_INTEGER_WIDTH},
    [NDCL_LEFT_SHIFT] = {"left_shift", FORM_BINARY, INTEGERS,
                         .body = "z = shifts_all_out(y) ? 0 : x << y;", BY_INTEGER_WIDTH},
    [NDCL_RIGHT_SHIFT] = {"right_shift", FORM_BINARY, INTEGERS,
                          .body = "z = shifts_all_out(y) ? -(x < 0) : x >> y;"},

    [NDCL_MINIMUM] = {"minimum", FORM_BINARY, ANYTHING, .body = "z = least(x, y);"},
    [NDCL_MAXIMUM] = {"maximum", FORM_BINARY, ANYTHING, .body = "z = greatest(x, y);"},
    [NDCL_FMIN] = {"fmin", FORM_BINARY, ANYTHING,
                   .body = "z = (is_less(x, y) | is_nan(y)) ? x : y;"},
    [NDCL_FMAX] = {"fmax", FORM_BINARY, ANYTHING,
                   .body = "z = (is_less(y, x) | is_nan(y)) ? x : y;"},
    [NDCL_CLIP] = {"clip", FORM_CLIP, ANYTHING, .body = "z = least(greatest(x, low), high);"},
    [NDCL_WHERE] = {"where", FORM_WHERE, ANYTHING, .body = "z = condition ? x : y;", BY_WIDTH},

    [NDCL_ISNAN] = {"isnan", FORM_TEST, ANYTHING, .body = "z = is_nan(x);", .zeroes = EXACTS},
    [NDCL_ISINF] = {"isinf", FORM_TEST, ANYTHING, .body = "z = is_infinite(x);", .zeroes = EXACTS},
    [NDCL_ISFINITE] = {"isfinite", FORM_TEST, ANYTHING,
                       .body = "z = !(is_nan(x) | is_infinite(x));", .affirms = EXACTS},
    [NDCL_SIGNBIT] = {"signbit", FORM_TEST, BOOLS | REALS, .body = "z = is_negative(x);",
                      .zeroes = BOOLS | UNSIGNEDS},
    [NDCL_COPYSIGN] = {"copysign", FORM_BINARY, FLOATS, .body = "z = copysign(x, y);"},
    [NDCL_FLOOR] = {"floor", FORM_UNARY, BOOLS | REALS, .body = "z = floor(x);", .keeps = EXACTS},
    [NDCL_CEIL] = {"ceil", FORM_UNARY, BOOLS | REALS, .body = "z = ceil(x);", .keeps = EXACTS},
    [NDCL_TRUNC] = {"trunc", FORM_UNARY, BOOLS | REALS, .body = "z = trunc(x);", .keeps = EXACTS},
    [NDCL_RINT] = {"rint", FORM_UNARY, INEXACTS, .body = "z = rint(x);"},

    [NDCL_SQRT] = {"sqrt", FORM_UNARY, INEXACTS, .body = "z = MATH(sqrt)(x);"},
    [NDCL_CBRT] = {"cbrt", FORM_UNARY, FLOATS, .body = "z = cbrt(x);"},
    [NDCL_HYPOT] = {"hypot", FORM_BINARY, FLOATS, .body = "z = hypot(x, y);"},
    [NDCL_EXP] = {"exp", FORM_UNARY, INEXACTS, .body = "z = exponential(x);"},
    [NDCL_EXP2] = {"exp2", FORM_UNARY, INEXACTS, .body = "z = MATH(exp2)(x);"},
    [NDCL_EXPM1] = {"expm1", FORM_UNARY, INEXACTS, .body = "z = MATH(expm1)(x);"},
    [NDCL_LOG] = {"log", FORM_UNARY, INEXACTS, .body = "z = logarithm(x);"},
    [NDCL_LOG2] = {"log2", FORM_UNARY, INEXACTS, .body = "z = MATH(log2)(x);"},
    [NDCL_LOG10] = {"log10", FORM_UNARY, INEXACTS, .body = "z = MATH(log10)(x);"},
    [NDCL_LOG1P] = {"log1p", FORM_UNARY, INEXACTS, .body = "z = MATH(log1p)(x);"},

    [NDCL_SIN] = {"sin", FORM_UNARY, INEXACTS, .body = "z = MATH(sin)(x);"},
    [NDCL_COS] = {"cos", FORM_UNARY, INEXACTS, .body = "z = MATH(cos)(x);"},
    [NDCL_TAN] = {"tan", FORM_UNARY, INEXACTS, .body = "z = MATH(tan)(x);"},
    [NDCL_ARCSIN] = {"arcsin", FORM_UNARY, INEXACTS, .body = "z = MATH(asin)(x);"},
    [NDCL_ARCCOS] = {"arccos", FORM_UNARY, INEXACTS, .body = "z = MATH(acos)(x);"},
    [NDCL_ARCTAN] = {"arctan", FORM_UNARY, INEXACTS, .body = "z = MATH(atan)(x);"},
    [NDCL_ARCTAN2] = {"arctan2", FORM_BINARY, FLOATS, .body = "z = atan2(x, y);"},
    [NDCL_SINH] = {"sinh", FORM_UNARY, INEXACTS, .body = "z = MATH(sinh)(x);"},
    [NDCL_COSH] = {"cosh", FORM_UNARY, INEXACTS, .body = "z = MATH(cosh)(x);"},
    [NDCL_TANH] = {"tanh", FORM_UNARY, INEXACTS, .body = "z = MATH(tanh)(x);"},
    [NDCL_ARCSINH] = {"arcsinh", FORM_UNARY, INEXACTS, .body = "z = MATH(asinh)(x);"},
    [NDCL_ARCCOSH] = {"arccosh", FORM_UNARY, INEXACTS, .body = "z = MATH(acosh)(x);"},
    [NDCL_ARCTANH] = {"arctanh", FORM_UNARY, INEXACTS, .body = "z = MATH(atanh)(x);"},

    [NDCL_REAL] = {"real", FORM_PART, ANYTHING, .body = "z = x.x;", .keeps = BOOLS | REALS},
    [NDCL_IMAG] = {"imag", FORM_PART, ANYTHING, .body = "z = x.y;", .zeroes = BOOLS | REALS},
    [NDCL_CONJ] = {"conj", FORM_UNARY, NUMBERS, .body = "z = complex_conj(x);", .keeps = REALS},
    [NDCL_ANGLE] = {"angle", FORM_PART, INEXACTS, .body = "z = angle_of(x);"},

    [NDCL_POSITIVE] = {"positive", FORM_UNARY, NUMBERS, .others = REFUSES_BOOL, .keeps = NUMBERS},
    [NDCL_RECIPROCAL] = {"reciprocal", FORM_UNARY, NUMBERS, .body = "z = reciprocal_of(x);"},
    [NDCL_ROUND] = {"round", FORM_UNARY, NUMBERS, .body = "z = rint(x);", .keeps = INTEGERS},
    [NDCL_NEXTAFTER] = {"nextafter", FORM_BINARY, FLOATS, .body = "z = next_after(x, y);"},
    [NDCL_LOGADDEXP] = {"logaddexp", FORM_BINARY, FLOATS, .body = "z = log_of_sum(x, y);"},
    [NDCL_ERF] = {"erf", FORM_UNARY, FLOATS, .body = "z = error_function(x);"},
    [NDCL_ERFC] = {"erfc", FORM_UNARY, FLOATS, .body = "z = erfc(x);"},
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
    // NumPy rounds a bool by rint.
    if (info->classes & INTEGERS && function != NDCL_ROUND) return NDCL_I8;
    // NumPy's angle is arctan2(0, x), and a bool that meets that 0 becomes i64.
    if (info->others == WIDENS_TO_F64 || (function == NDCL_ANGLE && input == NDCL_BOOL))
        return NDCL_F64;
    return promote_types(input, LEAST_FLOAT);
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
    for (int bits = FIRST_TYPE; bits <= LAST_TYPE; bits++) {
        if (is_among(bits, UNSIGNEDS) && describe_type(bits)->width == describe_type(type)->width)
            return bits;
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

int choose_computing_type(int function, const ndcl_array *inputs)
{
    const int count = count_inputs(function);
    if (describe_function(function)->form == FORM_WHERE) return common_type(inputs + 1, count - 1);

    const int type = computing_type(function, common_type(inputs, count));
    // Two integers that must become floats are not promoted with each other first.
    if (type && count == 2 && describe_function(function)->classes == FLOATS &&
        !is_weak(&inputs[0]) && !is_weak(&inputs[1]))
        return promote_all(LEAST_FLOAT, inputs, count);
    return type;
}

ndcl_type ndcl_function_type(ndcl_function function, int count, const ndcl_array *inputs)
{
    if (!inputs || count < 1 || count != ndcl_function_inputs(function)) return NDCL_NO_TYPE;
    for (int i = 0; i < count; i++) {
        if (!is_type(inputs[i].type) || inputs[i].kind == NDCL_KIND_ERROR) return NDCL_NO_TYPE;
    }
    const int type = choose_computing_type((int)function, inputs);
    return type ? (ndcl_type)function_result_type((int)function, type) : NDCL_NO_TYPE;
}
