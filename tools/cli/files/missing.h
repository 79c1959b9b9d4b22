// Missing values, in any format. Floats hold them as NaN. Integers have no NaN, so they go with a
// mask, an array of bool that is true where one is missing, and are stored with a marker, a number
// that stands for "missing". So are floats that have other NaNs too, until a computation.
#pragma once

#include "cli/command.h"
#include "cli/files/exact.h"

// Which values a reader takes for missing.
typedef enum {
    MASK_NOTHING,       // They stay as stored, and so must what marks them.
    MASK_FLOAT_MARKERS, // Floats that equal a marker.
    MASK_ALL,           // Whatever equals a marker or is outside the valid range.
} masking;

// What a reader found.
typedef struct {
    int64_t missing;
    int64_t out_of_range; // Those of them that equal no marker.
    bool *mask;           // Null unless one is needed. To be freed.
} findings;

// Bool counts as an integer.
bool is_integer(ndcl_type type);
bool is_unsigned(ndcl_type type);

exact_real least_integer(ndcl_type type);
exact_real greatest_integer(ndcl_type type);

// Whether an element of an integer type, f32 or f64 can be exactly this.
bool type_holds(ndcl_type type, exact_real value);

// The type must hold the value.
void store_number(ndcl_type type, exact_real value, void *element);

// An element of a row-major host array of integers. A u64 keeps its bits.
int64_t integer_at(const ndcl_array *array, int64_t index);

// These take a row-major host array, and pass over the elements that `mask` marks. It may be null.
bool array_holds(const ndcl_array *array, const bool *mask, exact_real value);

// An integer that no element equals: `preferred` if it will do, or else one near an end of the
// type's range. NaN if every one is taken.
exact_real unused_integer(const ndcl_array *array, const bool *mask, exact_real preferred);

// These too take a row-major host array. For floats, the first seeks only NaN, and f16 and
// complex numbers have no other marker.
void find_equal(const ndcl_array *array, exact_real value, bool *mask);
void put_marker(const ndcl_array *array, const bool *mask, exact_real marker);

// Converts integers to f32 or f64 in place. Their memory must have the room.
void make_real(ndcl_array *array, ndcl_type real);
