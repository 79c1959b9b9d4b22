// Elements as NumPy writes them: alone, or aligned with the others of an array.
#pragma once

#include <ndcl.h>

typedef struct {
    char text[128];
} element_text;

// The most characters seen before the point, after it, and in the exponent.
typedef struct {
    int whole, fraction, exponent;
} widths;

// What the floats seen so far need, in either notation.
typedef struct {
    double smallest, largest; // Of the finite magnitudes above 0.
    widths positional, scientific;
    int word; // For nan and inf.
} float_style;

// Start with the type alone, and fit it to every element that will be shown.
typedef struct {
    ndcl_type type;
    int integer_width;
    float_style parts[2]; // Real and imaginary.
} element_style;

void fit_style(element_style *style, const void *element);
element_text format_element(const element_style *style, const void *element);

element_text format_scalar(ndcl_type type, const void *element);
