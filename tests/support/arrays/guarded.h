// Memory whose every element is accounted for, so that a write outside a view is seen.
#pragma once

#include "support/arrays/recipes.h"

typedef struct {
    ndcl_stream *stream; // Null for host memory.
    ndcl_type type;
    int64_t capacity;
    ndcl_array whole; // One axis.
    void *expected;   // What it should hold. A test does here what it asks the library to do.
} guarded_memory;

// Holds random bits.
guarded_memory make_guarded(ndcl_stream *stream, ndcl_type type, int64_t capacity);
void free_guarded(guarded_memory *memory);

// Makes the memory hold what is expected of it.
void write_expected(const guarded_memory *memory);

// Close values differ by a few roundings.
typedef enum { SAME_BITS, SAME_VALUES, CLOSE_VALUES } likeness;
void expect_contents(const guarded_memory *memory, likeness like);

// A view, and the memory behind it.
typedef struct {
    guarded_memory memory;
    modelled_view view;
} specimen;

// A random stack of views over memory of its own.
specimen roll_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, view_use use);

// An aligned row-major array, between its guards.
specimen plain_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape);

// A third of the time it is plain.
specimen any_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, view_use use);

// A plain array that lacks some of the axes, and is broadcast along them.
specimen broadcast_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape);

void free_specimen(specimen *sample);

// Copies what is expected, reading all before writing any, and converting if the types differ.
void model_copy(const specimen *to, const specimen *from);
