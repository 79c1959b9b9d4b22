// Finding the chain of held calls that leads to some promises.
//
// A trace starts from those promises, and replaces the latest with its maker's inputs until none is
// left that can be fused, or a kernel would have too many parameters or statements. The inputs that
// remain are its leaves. Any that are promises must be computed first.
#pragma once

#include "scope/backlog.h"

enum { MAX_OUTPUTS = 8, MAX_TERMS = 160 };

// A view through which a promise is read, and with it all that its maker reads. Route 0 has none.
typedef struct {
    const ndcl_array *view;
    const ndcl_shape *base; // The promise's shape.
    int outer;              // The route by which the reader itself is read.
} route;

// An input, as one route sees it.
typedef struct {
    const operand *source; // Null for an index.
    const parameter *declared;
    int type;
    int route;
    held_call *maker;     // Null unless it is a promise,
    const char *obstacle; // and then why it is a leaf, if it has to be.
    int born;             // How many steps there were when it was added,
    int replaced;         // and when it was replaced.
    int step;             // The one that computes it, or -1 for a leaf.
} term;

// A held call, as one route sees it.
typedef struct {
    const held_call *call;
    int route;
    int inputs[MAX_PARAMETERS]; // Terms.
} traced_step;

typedef struct trace {
    ndcl_shape shape; // That the kernel runs over.
    int output_count, term_count, step_count, route_count;
    operand outputs[MAX_OUTPUTS];
    int output_terms[MAX_OUTPUTS];
    term terms[MAX_TERMS];
    traced_step steps[MAX_STATEMENTS];
    route routes[MAX_TERMS + 1];
    int working_steps;      // Those that do more than move bits.
    const signature *namer; // The one program that defines names, if any.
    bool is_cut;            // Whether a leaf could have been fused, but for the limits.
} trace;

// The outputs are set, and have one shape. At most `most_steps` do more than move bits. Returns
// false if several outputs do not fit in one kernel.
bool follow_outputs(trace *found, int most_steps);

// The term that this one is a plain copy of, or else itself.
const term *skip_moves(const trace *found, int index);

// Whether one call's own program does all the work, and `*only` is then that call, or null for a
// plain copy.
bool is_one_call(const trace *found, const traced_step **only);

// The inputs and results that have an element for each of the kernel's. Outputs share work if this
// is less for both together than for each alone.
int count_full_terms(const trace *found);
