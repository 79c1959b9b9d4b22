// Transposing a rectangle in its own memory, as a list of copies.
//
// Each copy is between views that are apart, or is a turn of a square. So the kernels that move
// other arrays do all the work, and most elements are moved twice.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOVE_RANK = 4, MAX_PARTS = 256, MAX_MOVES = 2 * MAX_PARTS + 3 };

// A view of the rectangle's memory or of the scratch memory, counted in elements.
typedef struct {
    bool in_scratch;
    int64_t offset, stride[MOVE_RANK];
} move_side;

typedef struct {
    int64_t length[MOVE_RANK];
    move_side to, from;
} move;

typedef struct {
    int count;
    move at[MAX_MOVES];
} move_list;

typedef enum { AS_SQUARE, THROUGH_SCRATCH, BY_BANDS, BY_CHUNKS } rectangle_method;

typedef struct {
    int64_t rows, columns;
    rectangle_method method;
    int64_t parts;   // Bands or chunks.
    int64_t scratch; // Elements.
} rectangle_plan;

// The plan with the fewest moves whose scratch is at most `room`, or else that with the least.
rectangle_plan plan_rectangle(int64_t rows, int64_t columns, int64_t room);

void list_moves(move_list *moves, const rectangle_plan *plan);
