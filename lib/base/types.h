// The table of element types. A type is one row of it, and the rows' order means nothing.
#pragma once

#include <ndcl.h>

enum { FIRST_TYPE = NDCL_BOOL, LAST_TYPE = NDCL_C128 };

// What NumPy promotes with when a result must be floating-point, or complex.
enum { LEAST_FLOAT = NDCL_F16, LEAST_COMPLEX = NDCL_C64 };

// Sixteen bytes that a built-in map writes at once. No public call takes or gives this type.
enum { TYPE_BLOCK = LAST_TYPE + 1 };

// In the order of NumPy's same_kind rule: a cast may move forwards in this list, never back.
typedef enum { CLASS_BOOL, CLASS_UNSIGNED, CLASS_SIGNED, CLASS_FLOAT, CLASS_COMPLEX } type_class;

typedef struct {
    const char *name;
    int width; // Bytes.
    type_class class;
    const char *stored; // The OpenCL C type of an element in memory,
    const char *real;   // and of its real part in arithmetic.
    const char *lowest; // OpenCL C expressions for the limits of each part.
    const char *highest;
    int digits;       // The precision of each part, in bits. The sign is not one.
    int max_exponent; // A finite float is below 2 to this power.
    uint8_t dlpack;   // DLPack's code for it.
    bool needs_fp64;  // For arithmetic. Moving the type never does.
    int part;         // The type of each half of a complex number.
    // For a float that OpenCL C has no arithmetic for: the type that it is computed as, and the
    // class that selects its conversion in cl/common/convert.cl.
    int computed_as;
    const char *macro;
} type_info;

extern const type_info type_table[];

static inline bool is_type(int type)
{
    return type >= FIRST_TYPE && type <= LAST_TYPE;
}

ndcl_status check_type(const char *name, int type);

// `type` must be valid.
static inline const type_info *describe_type(int type)
{
    return &type_table[type];
}

// Sets of type classes.
enum {
    BOOLS = 1 << CLASS_BOOL,
    UNSIGNEDS = 1 << CLASS_UNSIGNED,
    SIGNEDS = 1 << CLASS_SIGNED,
    FLOATS = 1 << CLASS_FLOAT,
    COMPLEXES = 1 << CLASS_COMPLEX,
    INTEGERS = UNSIGNEDS | SIGNEDS,
    EXACTS = BOOLS | INTEGERS,
    INEXACTS = FLOATS | COMPLEXES,
    REALS = INTEGERS | FLOATS,
    NUMBERS = INTEGERS | INEXACTS,
    ANYTHING = BOOLS | NUMBERS,
};

static inline bool is_among(int type, int classes)
{
    return classes >> describe_type(type)->class & 1;
}

// Whether it is a floating-point or complex type.
static inline bool is_inexact(int type)
{
    return is_among(type, INEXACTS);
}

// The type itself, unless it is complex.
static inline int real_part_type(int type)
{
    return type_table[type].part ? type_table[type].part : type;
}

// The type that kernels do its arithmetic in.
static inline int computed_type(int type)
{
    return type_table[type].computed_as ? type_table[type].computed_as : type;
}

// The smallest type that holds the values of both, as NumPy sees it.
int promote_types(int a, int b);

// The same among any rows, or null if none holds both.
const type_info *promote_among(const type_info *rows, int count, const type_info *a,
                               const type_info *b);

// Whether it is f32, f64, c64 or c128.
bool is_blas_type(int type);

// The type in which a matrix product keeps its sums. For integers it is unsigned, so as to wrap.
int accumulator_type(int type);

bool casts_within_kind(int from, int to);

// Whether a cast keeps every bit, as between integers of one width.
bool cast_is_move(int from, int to);
