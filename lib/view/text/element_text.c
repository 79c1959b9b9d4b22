#include "view/text/element_text.h"

#include "base/types.h"
#include "view/scalar.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAY_DECIMALS = 8, ALL_DECIMALS = 24 };

// A float, or one part of a complex number.
typedef struct {
    double value;
    int type;
    bool is_imaginary; // Then it shows its sign.
} real;

__attribute__((format(PRINTF_STYLE, 1, 2))) static element_text text_of(const char *format, ...)
{
    element_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static int wider(int a, int b)
{
    return a > b ? a : b;
}

static int count_parts(ndcl_type type)
{
    return describe_type((int)type)->class == CLASS_COMPLEX ? 2 : is_inexact((int)type);
}

static element_text integer_text(ndcl_type type, const void *element)
{
    const ndcl_array scalar = ndcl_scalar(type, element);
    const scalar_value value = read_scalar(&scalar);
    if (type == NDCL_BOOL) return text_of("%s", value.integer ? "True" : "False");
    return text_of("%s", format_value(value, INTEGER_DIGITS).text);
}

static real part_of(ndcl_type type, const void *element, int part)
{
    const ndcl_array scalar = ndcl_scalar(type, element);
    const scalar_value value = read_scalar(&scalar);
    return (real){part ? value.imaginary : value.real, real_part_type((int)type), part};
}

static const char *sign_of(real x)
{
    if (signbit(x.value) && !isnan(x.value)) return "-";
    return x.is_imaginary ? "+" : "";
}

// The shortest scientific notation that reads back as the magnitude of `x`.
static element_text shortest(real x)
{
    for (int decimals = 0;; decimals++) {
        const element_text digits = text_of("%#.*e", decimals, fabs(x.value));
        if (round_float(strtod(digits.text, NULL), x.type) == fabs(x.value)) return digits;
    }
}

static widths measure(const char *text)
{
    const size_t whole = strcspn(text, "."), mantissa = strcspn(text, "e");
    return (widths){(int)whole, (int)(mantissa - whole) - 1,
                    text[mantissa] ? (int)strlen(text + mantissa + 2) : 0};
}

// A finite number with a point, no more than `limit` decimals, and no zeros that end them.
static element_text finite_text(real x, bool is_scientific, int limit)
{
    element_text digits = shortest(x);
    int decimals = measure(digits.text).fraction;
    if (!is_scientific) decimals -= (int)strtol(strchr(digits.text, 'e') + 1, NULL, 10);
    // An array shows every digit before the point, even those that do not tell the number apart.
    const bool is_exact = decimals > limit || (decimals < 0 && limit == ARRAY_DECIMALS);
    const double value = is_exact ? fabs(x.value) : strtod(digits.text, NULL);
    decimals = decimals > limit ? limit : wider(decimals, 0);
    digits = text_of(is_scientific ? "%#.*e" : "%#.*f", decimals, value);

    const char *exponent = digits.text + strcspn(digits.text, "e"), *end = exponent;
    while (end[-1] == '0')
        end--;
    return text_of("%s%.*s%s", sign_of(x), (int)(end - digits.text), digits.text, exponent);
}

static element_text word_text(real x)
{
    return text_of("%s%s", sign_of(x), isnan(x.value) ? "nan" : "inf");
}

static void widen(widths *so_far, element_text number)
{
    const widths needed = measure(number.text);
    *so_far = (widths){wider(so_far->whole, needed.whole), wider(so_far->fraction, needed.fraction),
                       wider(so_far->exponent, needed.exponent)};
}

static void fit_float(float_style *style, real x)
{
    const double magnitude = fabs(x.value);
    if (!isfinite(magnitude)) {
        style->word = wider(style->word, (int)strlen(word_text(x).text));
        return;
    }
    if (magnitude > 0 && (style->smallest == 0 || magnitude < style->smallest))
        style->smallest = magnitude;
    style->largest = fmax(style->largest, magnitude);
    widen(&style->scientific, finite_text(x, true, ARRAY_DECIMALS));
    if (magnitude < 1e8) widen(&style->positional, finite_text(x, false, ARRAY_DECIMALS));
}

void fit_style(element_style *style, const void *element)
{
    const int parts = count_parts(style->type);
    for (int part = 0; part < parts; part++)
        fit_float(&style->parts[part], part_of(style->type, element, part));
    if (parts) return;
    const size_t width =
        strlen(style->type == NDCL_BOOL ? "False" : integer_text(style->type, element).text);
    style->integer_width = wider(style->integer_width, (int)width);
}

static bool needs_exponent(const float_style *style, int type)
{
    return style->largest > 0 &&
           (style->largest >= 1e8 || style->smallest < round_float(1e-4, type) ||
            round_float(style->largest / style->smallest, type) > 1000);
}

// Every number of an array has as many decimals, and as long an exponent, as the longest.
static element_text scientific_text(real x, widths room)
{
    element_text digits = shortest(x);
    if (measure(digits.text).fraction != room.fraction)
        digits = text_of("%#.*e", room.fraction, fabs(x.value));
    const char *e = strchr(digits.text, 'e');
    return text_of("%s%.*s%0*ld", sign_of(x), (int)(e + 2 - digits.text), digits.text,
                   room.exponent, strtol(e + 2, NULL, 10));
}

static element_text aligned_text(const float_style *style, real x)
{
    const bool is_scientific = needs_exponent(style, x.type);
    const widths room = is_scientific ? style->scientific : style->positional;
    const int tail = 1 + room.fraction + (is_scientific ? 2 + room.exponent : 0);
    const int width = wider(room.whole + tail, style->word);

    element_text number = word_text(x);
    int padding = 0;
    if (isfinite(x.value)) {
        number = is_scientific ? scientific_text(x, room) : finite_text(x, false, ARRAY_DECIMALS);
        padding = room.fraction - measure(number.text).fraction;
    }
    return text_of("%*s%s%*s", width - padding, number.text, x.is_imaginary ? "j" : "", padding,
                   "");
}

element_text format_element(const element_style *style, const void *element)
{
    const int parts = count_parts(style->type);
    if (!parts)
        return text_of("%*s", style->integer_width, integer_text(style->type, element).text);
    element_text texts[2] = {0};
    for (int part = 0; part < parts; part++)
        texts[part] = aligned_text(&style->parts[part], part_of(style->type, element, part));
    return text_of("%s%s", texts[0].text, texts[1].text);
}

// `bare_point` takes the place of a point that ends the number.
static element_text lone_text(real x, const char *bare_point)
{
    if (!isfinite(x.value)) return word_text(x);
    const double magnitude = fabs(x.value);
    const bool is_scientific = magnitude >= 1e16 || (magnitude > 0 && magnitude < 1e-4);
    const element_text number = finite_text(x, is_scientific, ALL_DECIMALS);
    const widths used = measure(number.text);
    if (used.fraction) return number;
    return text_of("%.*s%s", used.whole, number.text,
                   is_scientific ? number.text + used.whole + 1 : bare_point);
}

element_text format_scalar(ndcl_type type, const void *element)
{
    if (!count_parts(type)) return integer_text(type, element);
    const real x = part_of(type, element, 0);
    if (count_parts(type) == 1) return lone_text(x, ".0");

    real y = part_of(type, element, 1);
    if (x.value != 0 || signbit(x.value))
        return text_of("(%s%sj)", lone_text(x, "").text, lone_text(y, "").text);
    y.is_imaginary = false;
    return text_of("%sj", lone_text(y, "").text);
}
