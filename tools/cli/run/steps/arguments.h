// The arguments of steps: comma-separated integers, axes and slices.
#pragma once

#include "cli/run/step.h"

// Blames the step for a wrong call.
#define REFUSE(s, format, ...) FAIL(WRONG_CALL, "%s: " format, (s)->text, __VA_ARGS__)

// The library's last message, less the function's name, whose place a step's text takes.
const char *library_reason(void);

// A piece of an argument. It has no terminator.
typedef struct {
    const char *text;
    int length;
} item;

// One for each axis, and an ellipsis.
enum { MAX_ITEMS = NDCL_MAX_RANK + 1 };

typedef struct {
    int count;
    item items[MAX_ITEMS];
} item_list;

// A missing argument has no items.
exit_status split_argument(const step *s, item_list *list);

// Says which form the step's argument has.
exit_status refuse_syntax(const step *s);

// Splits an argument that must have `count` items.
exit_status split_into(const step *s, int count, item_list *list);

// What comes before the argument's first comma, and all that follows it, or null if there is none.
item first_item(const step *s);
const char *after_first_item(const step *s);

bool item_is(item piece, const char *word);

exit_status parse_integer(const step *s, item piece, int64_t *value);

exit_status parse_real(const step *s, item piece, double *value);

// A real number to meet an array of type `partner`. Beside 64-bit integers, it keeps all digits.
exit_status parse_scalar(const step *s, item piece, ndcl_type partner, ndcl_array *scalar);

// A number or a dimension's name. The result is in range and not negative.
exit_status parse_axis(const step *s, item piece, const workpiece *work, int *axis);

// The whole argument as distinct axes. With no argument, every axis.
exit_status parse_axes(const step *s, const workpiece *work, ndcl_axes *axes);

ndcl_axes every_axis(const workpiece *work);

// Python's `index` or `start:stop:step`. A bound that is left out is NDCL_OMIT.
typedef struct {
    bool is_index;
    int64_t start, stop, step;
} subscript;

exit_status parse_subscript(const step *s, item piece, subscript *result);
