// The table of elementwise functions, from which checks, result types and programs are derived.
#pragma once

#include "base/types.h"

#include <ndcl_math.h>

enum { FIRST_FUNCTION = NDCL_ADD, LAST_FUNCTION = NDCL_ERFC, MAX_FUNCTION_INPUTS = 3 };

// What a function takes and gives, where T is the type that it computes in.
typedef enum {
    FORM_UNARY,
    FORM_BINARY,
    FORM_PART,       // A complex x gives a real z.
    FORM_TEST,       // z is bool.
    FORM_COMPARISON, // So it is here, and all of them share a program.
    FORM_CLIP,
    FORM_WHERE,
} function_form;

// What becomes of inputs of a class that the function does not compute in.
typedef enum {
    WIDENS,         // They take the first class that holds them: bool is i8, or else f16.
    REFUSES_BOOL,   // The same, but for bool.
    WIDENS_TO_F64,  // Whatever their width.
    TAKES_AS_TRUTHS // They are compared with zero.
} widening;

// Types that differ only in what does not matter to the function share a program.
typedef enum { BY_TYPE, BY_INTEGER_WIDTH, BY_WIDTH } sharing;

typedef struct {
    const char *name;
    function_form form;
    int classes;      // That it computes in.
    const char *body; // OpenCL C, after FUNCTION_FILES.
    sharing shared;
    widening others;
    // Of `classes`, those for which the result is the input, 0 or 1. They need no program of it.
    int keeps, zeroes, affirms;
} function_info;

bool is_function(int function);

// `function` must be valid, here and below.
const function_info *describe_function(int function);

int count_inputs(int function);

// The type in which it computes on inputs of that type, or NDCL_NO_TYPE if it refuses them.
int computing_type(int function, int input);

int function_result_type(int function, int computing);

// The type whose program serves this one, by taking the same bits for its own.
int serving_type(sharing shared, int type);

// The type in which a valid function computes on these inputs, or NDCL_NO_TYPE if it refuses them.
int choose_computing_type(int function, const ndcl_array *inputs);
