// Random stacks of views that end in a given shape.
#pragma once

#include "support/arrays/model.h"

enum { MOST_STEPS = 5, GUARD = 64 };

typedef struct {
    ndcl_shape stored; // The row-major array that the steps start from,
    int64_t skipped;   // after this many elements of its memory.
    int step_count;
    view_step steps[MOST_STEPS];
} view_recipe;

typedef enum { WRITABLE, MAY_REPEAT } view_use;

// Half of all recipes keep rows aligned and unbroken, as the vector kernels need them.
view_recipe roll_recipe(ndcl_shape shape, view_use use);

// The elements of memory that it needs, with a guard on both sides.
int64_t recipe_capacity(const view_recipe *recipe);

modelled_view follow_recipe(const view_recipe *recipe, ndcl_array memory);
