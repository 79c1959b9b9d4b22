// One step of `ndcl run`, and what it works on.
#pragma once

#include "cli/files/format.h"

// What is known of missing values.
typedef enum {
    GAPS_NONE,
    GAPS_DECLARED, // The file has a marker, but nothing is missing.
    GAPS_POSSIBLE, // They are the NaNs of floats, or what the mask of integers marks.
} gaps;

// The array between steps. The steps run twice: first as a rehearsal, with no stream and on a
// stand-in, to find every mistake before anything is read, and then on the device.
typedef struct {
    ndcl_stream *stream;
    ndcl_array owner, view;
    gaps gaps;
    bool *mask;                      // Null unless one is needed; see missing/mask.h. To be freed.
    ndcl_type promised;              // If set, the integers stand for floats of this type.
    int64_t out_of_range, unwritten; // How many are missing without a marker that the file names.
    trace trace;
    const input *source;
    size_t largest;     // Bytes in the largest array that a rehearsal would have made.
    bool is_unforeseen; // Its shape depends on the data, so the rehearsal ends here.
} workpiece;

typedef struct step step;

// A step that folds, such as a reduction, is a computation that prepares missing values itself.
// One that sorts is a move that must know where they are.
typedef enum { COMPUTES, FOLDS, MOVES, SORTS, CASTS } step_effect;

struct step {
    const char *text;     // As it was typed.
    const char *argument; // What follows '=', or null.
    const char *syntax;   // The form of that, such as "=K,AXIS".
    exit_status (*apply)(const step *s, workpiece *work);
    step_effect effect;
    // Its effect is all in the trace, so it can be applied to the file before reading.
    bool is_traceable;
    ndcl_reduction reduction;
};

// Checks the step's name, and that it has an argument if and only if it may.
exit_status parse_step(const char *text, step *s);

// Applies the step, and has the missing values follow.
exit_status apply_step(const step *s, workpiece *work);

// The FILE[:VARIABLE] that the step reads, or null.
const char *file_of_step(const step *s);

// A step ends with the first in a rehearsal, and on the device with the second, which takes the
// status of the call that was to make the result.
exit_status pretend_result(const step *s, workpiece *work, ndcl_type type, ndcl_shape shape);
exit_status take_result(const step *s, workpiece *work, ndcl_status status,
                        const ndcl_array *result);

// In a rehearsal, it takes the place of the first if the result's shape depends on the data.
exit_status end_rehearsal(workpiece *work);

// Takes the axes out of the trace, and gives the shape that remains.
ndcl_shape lose_axes(workpiece *work, ndcl_axes axes);

// Copies the view to a new row-major array of `type`.
exit_status copy_workpiece(workpiece *work, ndcl_type type);
