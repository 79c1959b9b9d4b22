#include "view/scalar.h"

#include "base/status.h"
#include "base/types.h"
#include "view/fault.h"

#include <math.h>
#include <string.h>

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint64_t u64;
    float f32[2];
    double f64[2];
} element;

enum { HALF_DIGITS = 11, HALF_MIN_EXPONENT = -13, HALF_MAX = 65504 };

ndcl_array ndcl_scalar(ndcl_type type, const void *value)
{
    ndcl_array scalar = {.kind = NDCL_KIND_SCALAR, .type = (int32_t)type};
    if (!is_type((int)type)) return error_view(&scalar, (fault){FAULT_TYPE, type, 0});
    if (!value) return error_view(&scalar, (fault){FAULT_NULL_DATA, 0, 0});

    memcpy(scalar.payload.opaque, value, ndcl_type_size(type));
    return scalar;
}

static ndcl_array weak_scalar(ndcl_type type, const void *value)
{
    ndcl_array scalar = ndcl_scalar(type, value);
    scalar.flags = NDCL_FLAG_WEAK;
    return scalar;
}

ndcl_array ndcl_integer(int64_t value)
{
    return weak_scalar(NDCL_I64, &value);
}

ndcl_array ndcl_real(double value)
{
    return weak_scalar(NDCL_F64, &value);
}

ndcl_array ndcl_complex(double real, double imaginary)
{
    return weak_scalar(NDCL_C128, (double[]){real, imaginary});
}

ndcl_status check_scalar(const char *name, const ndcl_array *scalar)
{
    if (scalar->kind == NDCL_KIND_ERROR) return blame(name, report_error_view(scalar));
    if (scalar->kind != NDCL_KIND_SCALAR)
        return FAIL(NDCL_ERROR_ARGUMENT, "%s is %s, but must be a scalar such as ndcl_real(1)",
                    name, describe_kind(scalar->kind));
    return blame(name, check_type("the type", scalar->type));
}

static double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

// Both hosts and devices are little-endian, so a narrower integer is the start of a wider one.
scalar_value read_scalar(const ndcl_array *scalar)
{
    const type_info *info = describe_type(scalar->type);
    element stored = {.f64 = {0, 0}};
    memcpy(&stored, scalar->payload.opaque, (size_t)info->width);

    if (scalar->type == NDCL_F16) return (scalar_value){half_value(stored.u16), 0};
    if (info->needs_fp64) return (scalar_value){stored.f64[0], stored.f64[1]};
    if (is_inexact(scalar->type)) return (scalar_value){stored.f32[0], stored.f32[1]};
    if (info->class == CLASS_BOOL) return (scalar_value){stored.u8 != 0, 0};

    const int bits = 8 * info->width;
    const bool is_negative = info->class == CLASS_SIGNED && stored.u64 >> (bits - 1);
    return (scalar_value){(long double)stored.u64 - (is_negative ? ldexpl(1, bits) : 0), 0};
}

int common_scalar_type(const ndcl_array *scalar, int other)
{
    if (!(scalar->flags & NDCL_FLAG_WEAK)) return promote_types(scalar->type, other);

    const type_class class = describe_type(scalar->type)->class;
    if (class == CLASS_COMPLEX && is_inexact(other)) return promote_types(NDCL_C64, other);
    const bool adapts = is_inexact(scalar->type) ? is_inexact(other) : other != NDCL_BOOL;
    return adapts ? other : scalar->type;
}

static long double round_part(long double part, int type)
{
    if (type == NDCL_F64) return (double)part;
    if (type == NDCL_F32) return (float)part;

    int exponent;
    frexpl(part, &exponent);
    const int scale = HALF_DIGITS - (exponent > HALF_MIN_EXPONENT ? exponent : HALF_MIN_EXPONENT);
    const long double rounded = ldexpl(nearbyintl(ldexpl(part, scale)), -scale);
    return fabsl(rounded) > HALF_MAX ? rounded * INFINITY : rounded;
}

bool fit_value(scalar_value *value, int type)
{
    const type_info *info = describe_type(type);
    if (!is_inexact(type)) {
        const bool is_signed = info->class == CLASS_SIGNED;
        const long double end = ldexpl(1, type == NDCL_BOOL ? 1 : 8 * info->width - is_signed);
        return value->real >= (is_signed ? -end : 0) && value->real < end;
    }
    const scalar_value given = *value;
    value->real = round_part(given.real, real_part_type(type));
    value->imaginary = (double)round_part(given.imaginary, real_part_type(type));
    return !isinf(value->real) == !isinf(given.real) &&
           !isinf(value->imaginary) == !isinf(given.imaginary);
}

void store_value(uint64_t bits[2], scalar_value value, int type)
{
    element stored = {.f64 = {0, 0}};
    if (describe_type(type)->needs_fp64)
        stored = (element){.f64 = {(double)value.real, value.imaginary}};
    else if (is_inexact(type))
        memcpy(stored.f32, (float[]){(float)value.real, (float)value.imaginary}, sizeof stored.f32);
    else
        stored.u64 = value.real < 0 ? (uint64_t)(int64_t)value.real : (uint64_t)value.real;
    memcpy(bits, &stored, sizeof stored);
}

// `value` has been rounded to f16 already.
static uint16_t half_bits(double value)
{
    const unsigned sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) return (uint16_t)(sign | (isnan(value) ? 0x7E00 : 0x7C00));
    // A normal number's leading one carries into the exponent.
    const int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    return (uint16_t)(sign |
                      (unsigned)((exponent + 14) * 1024 + ldexp(fabs(value), 10 - exponent)));
}

ndcl_status convert_scalar(const char *name, ndcl_array *scalar, int type)
{
    scalar->flags &= ~NDCL_FLAG_WEAK;
    if (scalar->type == type) return NDCL_OK;

    const scalar_value given = read_scalar(scalar);
    const char *type_name = describe_type(type)->name;
    scalar_value value = given;
    if (given.imaginary != 0 && real_part_type(type) == type)
        return FAIL(NDCL_ERROR_TYPE, "%s has an imaginary part, which %s lacks", name, type_name);
    if (!fit_value(&value, type) || (!is_inexact(type) && value.real != floorl(value.real)))
        return FAIL(NDCL_ERROR_TYPE, "%s is %.*Lg, which does not fit %s", name,
                    is_inexact(scalar->type) ? 15 : 20, given.real, type_name);

    uint64_t bits[2] = {0};
    if (type == NDCL_F16)
        bits[0] = half_bits((double)value.real);
    else
        store_value(bits, value, type);
    *scalar = ndcl_scalar((ndcl_type)type, bits);
    return NDCL_OK;
}
