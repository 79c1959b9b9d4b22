// One step of `ndcl run`, and what it works on.
#ifndef NDCL_CLI_RUN_STEP_H
#define NDCL_CLI_RUN_STEP_H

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
    size_t largest; // Bytes in the largest array that a rehearsal would have made.
} workpiece;

typedef struct step step;

// A step that folds (a reduction, a scan or a search) prepares missing values itself.
typedef enum { COMPUTES, FOLDS, MOVES, CASTS } step_effect;

struct step {
    const char *text;     // As it was typed.
    const char *argument; // What follows '=', or null.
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

// Copies the view to a new row-major array of `type`.
exit_status copy_workpiece(workpiece *work, ndcl_type type);

#endif
