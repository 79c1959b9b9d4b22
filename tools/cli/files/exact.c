#include "cli/files/exact.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

uint64_t integer_bits(exact_real value)
{
    const uint64_t size = fabs(value.nearest) < 0x1p64 ? (uint64_t)fabs(value.nearest) : 0;
    return (value.nearest < 0 ? -size : size) + (uint64_t)(int64_t)value.rest;
}

static exact_real with_rest(double nearest, uint64_t bits)
{
    return (exact_real){nearest, (double)(int64_t)(bits - integer_bits(exactly(nearest)))};
}

exact_real exact_integer(uint64_t bits, bool is_signed)
{
    return with_rest(is_signed ? (double)(int64_t)bits : (double)bits, bits);
}

// Rounding an integer to a double first could make a tie of it.
float nearest_float(exact_real value)
{
    if (value.rest == 0) return (float)value.nearest;
    return value.nearest < 0 ? (float)(int64_t)integer_bits(value) : (float)integer_bits(value);
}

// The text has no sign, and `nearest` is what strtod made of it. Any fraction counts as a half.
static exact_real read_decimal(const char *text, const char *end, double nearest)
{
    const char *exponent = text + strspn(text, DIGITS ".");
    if (exponent > end) exponent = end;
    long places =
        (long)strspn(text, DIGITS) + (exponent < end ? strtol(exponent + 1, NULL, 10) : 0);
    uint64_t whole = 0;
    bool has_fraction = false;
    for (; text < exponent; text++) {
        if (*text == '.') continue;
        if (places-- > 0)
            whole = whole * 10 + (uint64_t)(*text - '0');
        else
            has_fraction |= *text != '0';
    }
    for (; places > 0; places--)
        whole *= 10;
    return (exact_real){nearest, with_rest(nearest, whole).rest + (has_fraction ? 0.5 : 0)};
}

exact_real parse_exact(const char *text, char **end)
{
    const double nearest = strtod(text, end);
    exact_real size = exactly(fabs(nearest));
    if (!(size.nearest >= 0x1p53 && size.nearest <= 0x1p64)) return exactly(nearest);

    text += strcspn(text, DIGITS ".");
    if (text[1] == 'x' || text[1] == 'X') {
        char *after;
        const uint64_t whole = strtoull(text, &after, 16);
        const bool fits = after - (text + 2 + strspn(text + 2, "0")) <= 16;
        if (after == *end && fits) size = exact_integer(whole, false);
    } else {
        size = read_decimal(text, *end, size.nearest);
    }
    return (exact_real){nearest, nearest < 0 ? -size.rest : size.rest};
}
