// What the planners of a map for GPUs and CPUs share.
#pragma once

#include "families/map/axis.h"
#include "families/map/plan.h"

// The canonical form: forwards through the leader's memory, and with two axes at least.
typedef struct {
    const map_request *request;
    const parameter *parameters;
    int count;  // Of parameters.
    int leader; // The first output that is mapped, else the first array that is.
    int rank;
    uint32_t crossing; // A bit for each operand that is transposed,
    int cross;         // and the inner axis of the first, or else 0.
    int64_t elements;
    int64_t *offset;
    map_axis axis[MAX_AXES];
    const device_traits *traits;
} map_problem;

// Moves an axis inwards to that place.
void move_map_axis(map_problem *problem, int axis, int place);

// Makes an axis one side of the jobs, each of which starts `job_step` further along it.
void cut_side(launch_plan *plan, map_problem *problem, int side, int axis, int64_t job_step);

// Returns where the strides end.
int64_t *write_strides(int64_t *word, const map_problem *problem, int axis);

// Writes each axis's length and strides from there on.
void write_axes_at(int64_t *word, const map_problem *problem);

// Once the sides are cut. Returns how many jobs there are.
int64_t write_axes(launch_plan *plan, const map_problem *problem);

// The strategies of flat_gpu.c. The first serves only if no array needs a load for each element.
bool plan_flat_packs(launch_plan *plan, map_problem *problem);
bool plan_flat(launch_plan *plan, map_problem *problem);

void plan_gpu_map(map_plan *plan, map_problem *problem);
void plan_cpu_map(map_plan *plan, map_problem *problem);
