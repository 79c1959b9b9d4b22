#include "base/types.h"

#include "base/status.h"

#include <string.h>

const type_info type_table[] = {
    [NDCL_BOOL] = {"bool", 1, CLASS_BOOL, "uchar", "uchar", "0", "1", false},
    [NDCL_I8] = {"i8", 1, CLASS_SIGNED, "char", "char", "CHAR_MIN", "CHAR_MAX", false},
    [NDCL_I16] = {"i16", 2, CLASS_SIGNED, "short", "short", "SHRT_MIN", "SHRT_MAX", false},
    [NDCL_I32] = {"i32", 4, CLASS_SIGNED, "int", "int", "INT_MIN", "INT_MAX", false},
    [NDCL_I64] = {"i64", 8, CLASS_SIGNED, "long", "long", "LONG_MIN", "LONG_MAX", false},
    [NDCL_U8] = {"u8", 1, CLASS_UNSIGNED, "uchar", "uchar", "0", "UCHAR_MAX", false},
    [NDCL_U16] = {"u16", 2, CLASS_UNSIGNED, "ushort", "ushort", "0", "USHRT_MAX", false},
    [NDCL_U32] = {"u32", 4, CLASS_UNSIGNED, "uint", "uint", "0", "UINT_MAX", false},
    [NDCL_U64] = {"u64", 8, CLASS_UNSIGNED, "ulong", "ulong", "0", "ULONG_MAX", false},
    [NDCL_F16] = {"f16", 2, CLASS_FLOAT, "ushort", "float", "-INFINITY", "INFINITY", false},
    [NDCL_F32] = {"f32", 4, CLASS_FLOAT, "float", "float", "-INFINITY", "INFINITY", false},
    [NDCL_F64] = {"f64", 8, CLASS_FLOAT, "double", "double", "-INFINITY", "INFINITY", true},
    [NDCL_C64] = {"c64", 8, CLASS_COMPLEX, "float2", "float", "-INFINITY", "INFINITY", false},
    [NDCL_C128] = {"c128", 16, CLASS_COMPLEX, "double2", "double", "-INFINITY", "INFINITY", true},
    [TYPE_BLOCK] = {"block", 16, CLASS_UNSIGNED, "uint4", "uint4", "0", "0", false},
};

ndcl_status check_type(const char *name, int type)
{
    if (is_type(type)) return NDCL_OK;
    return FAIL(NDCL_ERROR_TYPE, "%s is %d, which is not an ndcl_type", name, type);
}

bool is_inexact(int type)
{
    return type_table[type].class >= CLASS_FLOAT;
}

int real_part_type(int type)
{
    if (type_table[type].class != CLASS_COMPLEX) return type;
    return type == NDCL_C64 ? NDCL_F32 : NDCL_F64;
}

// NumPy's `safe` rule, by which f64 holds any integer.
static bool casts_safely(int from, int to)
{
    if (from == NDCL_BOOL) return true;
    if (!casts_within_kind(from, to)) return false;

    const int needed = type_table[real_part_type(from)].width,
              given = type_table[real_part_type(to)].width;
    if (is_inexact(from) || type_table[from].class == type_table[to].class) return given >= needed;
    return given > needed || type_table[to].needs_fp64;
}

int promote_types(int a, int b)
{
    int best = NDCL_C128;
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        const bool is_smaller = type_table[type].class < type_table[best].class ||
                                (type_table[type].class == type_table[best].class && type < best);
        if (is_smaller && casts_safely(a, type) && casts_safely(b, type)) best = type;
    }
    return best;
}

bool is_blas_type(int type)
{
    return is_inexact(type) && type != NDCL_F16;
}

int accumulator_type(int type)
{
    if (is_inexact(type)) return type == NDCL_F16 ? NDCL_F32 : type;
    return type_table[type].width == 8 ? NDCL_U64 : NDCL_U32;
}

bool casts_within_kind(int from, int to)
{
    return type_table[from].class <= type_table[to].class;
}

static bool is_integer(int type)
{
    return type_table[type].class == CLASS_SIGNED || type_table[type].class == CLASS_UNSIGNED;
}

bool cast_is_move(int from, int to)
{
    if (from == to) return true;
    return is_integer(from) && is_integer(to) && type_table[from].width == type_table[to].width;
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
