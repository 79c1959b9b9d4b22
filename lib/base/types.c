#include "base/types.h"

#include "base/status.h"

#include <string.h>

#define INFINITIES "-INFINITY", "INFINITY"

const type_info type_table[] = {
    [NDCL_BOOL] = {"bool", 1, CLASS_BOOL, "uchar", "uchar", "0", "1", 1, .dlpack = 6},
    [NDCL_I8] = {"i8", 1, CLASS_SIGNED, "char", "char", "CHAR_MIN", "CHAR_MAX", 7, .dlpack = 0},
    [NDCL_I16] = {"i16", 2, CLASS_SIGNED, "short", "short", "SHRT_MIN", "SHRT_MAX", 15,
                  .dlpack = 0},
    [NDCL_I32] = {"i32", 4, CLASS_SIGNED, "int", "int", "INT_MIN", "INT_MAX", 31, .dlpack = 0},
    [NDCL_I64] = {"i64", 8, CLASS_SIGNED, "long", "long", "LONG_MIN", "LONG_MAX", 63, .dlpack = 0},
    [NDCL_U8] = {"u8", 1, CLASS_UNSIGNED, "uchar", "uchar", "0", "UCHAR_MAX", 8, .dlpack = 1},
    [NDCL_U16] = {"u16", 2, CLASS_UNSIGNED, "ushort", "ushort", "0", "USHRT_MAX", 16, .dlpack = 1},
    [NDCL_U32] = {"u32", 4, CLASS_UNSIGNED, "uint", "uint", "0", "UINT_MAX", 32, .dlpack = 1},
    [NDCL_U64] = {"u64", 8, CLASS_UNSIGNED, "ulong", "ulong", "0", "ULONG_MAX", 64, .dlpack = 1},
    [NDCL_F16] = {"f16", 2, CLASS_FLOAT, "ushort", "float", INFINITIES, 11, 16, .dlpack = 2,
                  .computed_as = NDCL_F32, .macro = "CLASS_HALF"},
    [NDCL_F32] = {"f32", 4, CLASS_FLOAT, "float", "float", INFINITIES, 24, 128, .dlpack = 2},
    [NDCL_F64] = {"f64", 8, CLASS_FLOAT, "double", "double", INFINITIES, 53, 1024, .dlpack = 2,
                  .needs_fp64 = true},
    [NDCL_C64] = {"c64", 8, CLASS_COMPLEX, "float2", "float", INFINITIES, 24, 128, .dlpack = 5,
                  .part = NDCL_F32},
    [NDCL_C128] = {"c128", 16, CLASS_COMPLEX, "double2", "double", INFINITIES, 53, 1024,
                   .dlpack = 5, .part = NDCL_F64, .needs_fp64 = true},
    [TYPE_BLOCK] = {"block", 16, CLASS_UNSIGNED, "uint4", "uint4", "0", "0", .digits = 128},
};

ndcl_status check_type(const char *name, int type)
{
    if (is_type(type)) return NDCL_OK;
    return FAIL(NDCL_ERROR_TYPE, "%s is %d, which is not an ndcl_type", name, type);
}

// NumPy's `safe` rule, by which f64 holds any integer.
static bool holds(const type_info *to, const type_info *from)
{
    return from->class <= to->class && from->max_exponent <= to->max_exponent &&
           (from->digits <= to->digits || to->needs_fp64);
}

const type_info *promote_among(const type_info *rows, int count, const type_info *a,
                               const type_info *b)
{
    const type_info *best = NULL;
    for (const type_info *row = rows; row < rows + count; row++) {
        if (!holds(row, a) || !holds(row, b)) continue;
        if (!best ||
            (row->class == best->class ? row->width < best->width : row->class < best->class))
            best = row;
    }
    return best;
}

int promote_types(int a, int b)
{
    const int count = LAST_TYPE - FIRST_TYPE + 1;
    return (int)(promote_among(&type_table[FIRST_TYPE], count, &type_table[a], &type_table[b]) -
                 type_table);
}

bool is_blas_type(int type)
{
    return is_inexact(type) && computed_type(type) == type;
}

int accumulator_type(int type)
{
    if (is_inexact(type)) return computed_type(type);
    return type_table[type].width == 8 ? NDCL_U64 : NDCL_U32;
}

bool casts_within_kind(int from, int to)
{
    return type_table[from].class <= type_table[to].class;
}

bool cast_is_move(int from, int to)
{
    return from == to || (is_among(from, INTEGERS) && is_among(to, INTEGERS) &&
                          type_table[from].width == type_table[to].width);
}

size_t ndcl_type_size(ndcl_type type)
{
    return is_type((int)type) ? (size_t)type_table[type].width : 0;
}

const char *ndcl_type_name(ndcl_type type)
{
    return is_type((int)type) ? type_table[type].name : NULL;
}

ndcl_type ndcl_type_named(const char *name)
{
    for (int type = FIRST_TYPE; name && type <= LAST_TYPE; type++) {
        if (strcmp(type_table[type].name, name) == 0) return (ndcl_type)type;
    }
    return NDCL_NO_TYPE;
}
