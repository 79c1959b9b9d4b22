// A planned launch, and the means of filling in its parameters.
#ifndef NDCL_PLAN_LAUNCH_H
#define NDCL_PLAN_LAUNCH_H

#include "plan/layout.h"
#include "source/kernels.h"

typedef struct {
    const char *strategy;
    signature program;
    int kernel;
    int64_t groups;            // With none, the program is only loaded.
    int64_t outer_groups[2];   // Along a raw kernel's second and third axes.
    const uint64_t *arguments; // The block that a declared kernel takes after its parameters.
    union {
        flat_parameters flat;
        tiled_parameters tiled;
        packed_parameters packed;
        turn_parameters turn;
        staged_parameters staged;
        strip_parameters strips;
        reduce_parameters reduce;
        scan_parameters scan;
        raw_parameters raw;
        struct {
            map_header head;
            int64_t axes[(1024 - sizeof(map_header)) / sizeof(int64_t)];
        } map;
        int64_t line[1 + NDCL_MAX_PARAMETERS]; // A map's count and strides, along one axis.
        product_parameters product;
    };
} launch_plan;

// Clears the plan. `wide` says whether the operands need 64-bit indices.
void begin_plan(launch_plan *plan, signature program, bool wide, const device_traits *traits);

divisor make_divisor(int64_t value);

// The axes of a parameter struct, handed out to its walks one after the other.
typedef struct {
    walk_axis *axes;
    int used;
} axis_store;

#define EMPTY_WALK ((walk){.count = 1})

// Adds an outer axis to the walk that was extended last, or to an empty one.
void extend_walk(axis_store *store, walk *along, layout_axis axis);

walk walk_layout(axis_store *store, const layout *all);

#define UNCUT ((cut_axis){.pieces = {1, 1, 0}})

// Pieces start `size` apart, and are longer than that by `overlap`.
cut_axis cut_into_pieces(const layout_axis *axis, int64_t size, int64_t overlap);

// Begins the parameters of a kernel that visits the elements in one order.
flat_parameters *begin_flat(launch_plan *plan, int kernel, const layout *all);

// How many steps the walk takes before it first leaves a gap in `column`.
int64_t contiguous_steps(const walk_axis *axes, walk along, int column);

// Whether every `pack` steps of the walk are contiguous in `column`, and start at a multiple of
// `pack` from its first element.
bool walks_in_packs(const walk_axis *axes, walk along, int column, int pack);

// Whether all the walk's strides in `column` are multiples of `pack`, a power of two.
bool strides_align(const walk_axis *axes, walk along, int column, int pack);

// Deals `jobs` jobs of about `job_bytes` each to a CPU's work-items. Returns each one's share.
int64_t share_jobs(launch_plan *plan, int64_t jobs, int64_t job_bytes, const device_traits *traits);

#endif
