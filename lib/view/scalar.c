#include "view/scalar.h"

#include "base/status.h"
#include "base/types.h"
#include "view/fault.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef union {
    uint64_t u64;
    float f32[2];
    double f64[2];
} element;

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

scalar_value integer_value(uint64_t bits, bool is_signed)
{
    return (scalar_value){is_signed ? (double)(int64_t)bits : (double)bits, 0, true, bits};
}

scalar_value real_value(double real)
{
    if (real != floor(real) || real < -0x1p63 || real >= 0x1p64)
        return (scalar_value){.real = real};
    return (scalar_value){real, 0, true, real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real};
}

value_text format_value(scalar_value value, int digits)
{
    value_text out;
    snprintf(out.text, sizeof out.text, "%.*g", digits, value.real);
    if (!value.is_integer || fabs(value.real) < 0x1p53) return out;

    char *text = out.text + (value.real < 0), figures[INTEGER_DIGITS + 1];
    const uint64_t size = integer_magnitude(value);
    const int excess = snprintf(text, sizeof figures, "%" PRIu64, size) - digits;
    if (excess <= 0) return out;

    uint64_t unit = 1;
    for (int i = 0; i < excess; i++)
        unit *= 10;
    const bool rounds_up = 2 * (size % unit) + size / unit % 2 > unit; // Ties go to even.
    int count = snprintf(figures, sizeof figures, "%" PRIu64, size / unit + rounds_up);
    const int exponent = count - 1 + excess;
    while (figures[count - 1] == '0')
        figures[--count] = '\0';
    snprintf(text, sizeof out.text - 1, "%c%s%se+%d", *figures, count > 1 ? "." : "", figures + 1,
             (char)exponent);
    return out;
}

// The power of two that a float's last bit stands for, at this magnitude.
static int unit_exponent(double value, const type_info *info)
{
    return ilogb(fmax(fabs(value), ldexp(4, -info->max_exponent))) + 1 - info->digits;
}

// A float that C has no type for is laid out as IEEE 754's are: sign, exponent and fraction.
static double decode_float(uint64_t bits, const type_info *info)
{
    const int one = 1 << (info->digits - 1), top = 2 * info->max_exponent - 1;
    const int exponent = (int)bits / one & top, fraction = (int)bits % one;
    double size =
        ldexp(exponent ? one + fraction : 2 * fraction, exponent + unit_exponent(0, info) - 1);
    if (exponent == top) size = fraction ? NAN : INFINITY;
    return bits >> (8 * info->width - 1) ? -size : size;
}

// `value` has been rounded already.
static uint64_t encode_float(double value, const type_info *info)
{
    const int one = 1 << (info->digits - 1), top = 2 * info->max_exponent - 1;
    const uint64_t sign = signbit(value) ? UINT64_C(1) << (8 * info->width - 1) : 0;
    if (!isfinite(value)) return sign | (uint64_t)(top * one + (isnan(value) ? one / 2 : 0));
    // A normal number's leading one carries into the exponent.
    const int unit = unit_exponent(value, info);
    return sign | (uint64_t)((unit - unit_exponent(0, info)) * one + ldexp(fabs(value), -unit));
}

// Both hosts and devices are little-endian, so a narrower integer is the start of a wider one.
scalar_value read_scalar(const ndcl_array *scalar)
{
    const type_info *info = describe_type(scalar->type);
    element stored = {.f64 = {0, 0}};
    memcpy(&stored, scalar->payload.opaque, (size_t)info->width);

    if (info->class == CLASS_BOOL) return integer_value(stored.u64 != 0, false);
    if (info->class == CLASS_UNSIGNED) return integer_value(stored.u64, false);
    if (info->class == CLASS_SIGNED) {
        const uint64_t sign = UINT64_C(1) << info->digits;
        return integer_value((stored.u64 ^ sign) - sign, true);
    }
    if (info->computed_as) return real_value(decode_float(stored.u64, info));

    scalar_value value = real_value(info->needs_fp64 ? stored.f64[0] : stored.f32[0]);
    value.imaginary = info->needs_fp64 ? stored.f64[1] : stored.f32[1];
    return value;
}

int common_scalar_type(const ndcl_array *scalar, int other)
{
    if (!(scalar->flags & NDCL_FLAG_WEAK)) return promote_types(scalar->type, other);

    const type_class class = describe_type(scalar->type)->class;
    if (class == CLASS_COMPLEX && is_inexact(other)) return promote_types(LEAST_COMPLEX, other);
    const bool adapts = is_inexact(scalar->type) ? is_inexact(other) : other != NDCL_BOOL;
    return adapts ? other : scalar->type;
}

double round_float(double value, int type)
{
    const type_info *info = describe_type(type);
    if (!info->computed_as || !isfinite(value)) return info->needs_fp64 ? value : (float)value;

    const int unit = unit_exponent(value, info);
    const double rounded = ldexp(nearbyint(ldexp(value, -unit)), unit);
    return fabs(rounded) < ldexp(1, info->max_exponent) ? rounded : rounded * INFINITY;
}

// A double that any narrower float rounds as it would the real part itself. The nearest double may
// be a tie where the integer is not, so the bits that do not fit leave a mark in the last that
// does.
static double narrowable(scalar_value value)
{
    if (!value.is_integer || fabs(value.real) < 0x1p53) return value.real;
    const uint64_t size = integer_magnitude(value);
    return copysign((double)(size >> 11 | (size % 2048 != 0)) * 2048, value.real);
}

bool fit_value(scalar_value *value, int type)
{
    const type_info *info = describe_type(type);
    const scalar_value given = *value;
    if (!is_inexact(type)) {
        const uint64_t greatest = UINT64_MAX >> (64 - info->digits);
        return given.is_integer &&
               (given.real < 0 ? info->class == CLASS_SIGNED && ~given.integer <= greatest
                               : given.integer <= greatest);
    }
    *value = real_value(info->needs_fp64 ? given.real : round_float(narrowable(given), type));
    value->imaginary = round_float(given.imaginary, type);
    return !isinf(value->real) == !isinf(given.real) &&
           !isinf(value->imaginary) == !isinf(given.imaginary);
}

void store_value(uint64_t bits[2], scalar_value value, int type)
{
    const type_info *info = describe_type(type);
    element stored = {.f64 = {0, 0}};
    if (!is_inexact(type))
        stored.u64 = value.integer;
    else if (info->computed_as)
        stored.u64 = encode_float(value.real, info);
    else if (info->needs_fp64)
        stored = (element){.f64 = {value.real, value.imaginary}};
    else
        memcpy(stored.f32, (float[]){(float)value.real, (float)value.imaginary}, sizeof stored.f32);
    memcpy(bits, &stored, sizeof stored);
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
    if (!fit_value(&value, type))
        return FAIL(NDCL_ERROR_TYPE, "%s is %s, which does not fit %s", name,
                    format_value(given, is_inexact(scalar->type) ? 15 : INTEGER_DIGITS).text,
                    type_name);

    uint64_t bits[2];
    store_value(bits, value, type);
    *scalar = ndcl_scalar((ndcl_type)type, bits);
    return NDCL_OK;
}
