#include "support/arrays/numbers.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the reference keeps 64-bit integers in long double");

char kind_letter(ndcl_type type)
{
    return ndcl_type_name(type)[0];
}

bool holds_integers(ndcl_type type)
{
    return kind_letter(type) != 'f' && kind_letter(type) != 'c';
}

bool uses_doubles(ndcl_type type)
{
    return type == NDCL_F64 || type == NDCL_C128;
}

uint64_t integer_bits(number value)
{
    return value.real < 0 ? (uint64_t)(int64_t)value.real : (uint64_t)value.real;
}

static float decode_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude = fraction ? NAN : INFINITY;
    if (exponent == 0) magnitude = ldexpf((float)fraction, -24);
    if (exponent > 0 && exponent < 31) magnitude = ldexpf((float)(1024 + fraction), exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static uint16_t encode_half(double value)
{
    const unsigned sign = signbit(value) ? 0x8000 : 0;
    const double magnitude = fabs(value);
    if (isnan(value)) return 0x7E00;
    if (magnitude >= 65520) return (uint16_t)(sign | 0x7C00);
    // A fraction that rounds up to 2048 carries into the exponent, as it should.
    const int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    const long fraction = lrint(ldexp(magnitude, 10 - exponent));
    return (uint16_t)(sign | (unsigned)((exponent + 14L) * 1024 + fraction));
}

static number whole(long double value)
{
    return (number){value, .is_integer = true};
}

number load_number(ndcl_type type, const void *elements, int64_t index)
{
    const float *floats = elements;
    const double *doubles = elements;
    switch (type) {
    case NDCL_I8:
        return whole(((const int8_t *)elements)[index]);
    case NDCL_I16:
        return whole(((const int16_t *)elements)[index]);
    case NDCL_I32:
        return whole(((const int32_t *)elements)[index]);
    case NDCL_I64:
        return whole((long double)((const int64_t *)elements)[index]);
    case NDCL_U16:
        return whole(((const uint16_t *)elements)[index]);
    case NDCL_U32:
        return whole(((const uint32_t *)elements)[index]);
    case NDCL_U64:
        return whole((long double)((const uint64_t *)elements)[index]);
    case NDCL_F16:
        return (number){.real = decode_half(((const uint16_t *)elements)[index])};
    case NDCL_F32:
        return (number){.real = floats[index]};
    case NDCL_F64:
        return (number){.real = doubles[index]};
    case NDCL_C64:
        return (number){floats[2 * index], floats[2 * index + 1], false};
    case NDCL_C128:
        return (number){doubles[2 * index], doubles[2 * index + 1], false};
    default:
        return whole(((const uint8_t *)elements)[index]);
    }
}

static uint64_t saturated_bits(ndcl_type type, long double value)
{
    const bool is_signed = kind_letter(type) == 'i';
    const long double most =
        (long double)(UINT64_MAX >> (64 - 8 * ndcl_type_size(type) + is_signed));
    const long double least = is_signed ? -most - 1 : 0;
    return isnan(value) ? 0 : integer_bits(whole(fminl(fmaxl(truncl(value), least), most)));
}

static void store_integer(ndcl_type type, void *elements, int64_t index, number value)
{
    const uint64_t bits = value.is_integer ? integer_bits(value) : saturated_bits(type, value.real);
    switch (ndcl_type_size(type)) {
    case 1:
        ((uint8_t *)elements)[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)elements)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)elements)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)elements)[index] = bits;
    }
}

void store_number(ndcl_type type, void *elements, int64_t index, number value)
{
    float *floats = elements;
    double *doubles = elements;
    switch (type) {
    case NDCL_BOOL:
        ((uint8_t *)elements)[index] = value.real != 0 || value.imaginary != 0;
        break;
    case NDCL_F16:
        ((uint16_t *)elements)[index] = encode_half((double)value.real);
        break;
    case NDCL_F32:
        floats[index] = (float)value.real;
        break;
    case NDCL_F64:
        doubles[index] = (double)value.real;
        break;
    case NDCL_C64:
        floats[2 * index] = (float)value.real;
        floats[2 * index + 1] = (float)value.imaginary;
        break;
    case NDCL_C128:
        doubles[2 * index] = (double)value.real;
        doubles[2 * index + 1] = (double)value.imaginary;
        break;
    default:
        store_integer(type, elements, index, value);
    }
}

static bool same_part(long double a, long double b)
{
    return a == b || (isnan(a) && isnan(b));
}

bool same_number(number a, number b)
{
    return same_part(a.real, b.real) && same_part(a.imaginary, b.imaginary);
}

bool close_number(ndcl_type type, number found, number right)
{
    const long double narrow = type == NDCL_F16 ? 0x1p-10L : 0x1p-18L;
    const long double tolerance = uses_doubles(type) ? 0x1p-47L : narrow;
    const long double size = hypotl(right.real, right.imaginary);
    const long double error = hypotl(found.real - right.real, found.imaginary - right.imaginary);
    return isfinite(size) && error <= tolerance * size;
}
