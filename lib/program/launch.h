// A planned launch: what a planner gives, knowing only views and a device's traits.
#pragma once

#include "layout/walk.h"
#include "program/family.h"

typedef struct {
    const char *strategy;
    signature program;
    int kernel;
    int64_t groups;            // With none, the program is only loaded.
    int64_t outer_groups[2];   // Along the second and third axes, if the kernel's grid has them.
    const uint64_t *arguments; // A declared kernel's argument block.
    _Alignas(int64_t) unsigned char parameters[MAX_ARGUMENT_BYTES];
} launch_plan;

// The plan's parameters, as the struct that its kernel takes.
#define PARAMETERS(type, plan) ((type *)(plan)->parameters)

// Clears the plan. `wide` says whether the operands need 64-bit indices.
void begin_plan(launch_plan *plan, signature program, bool wide, const device_traits *traits);

// Begins the parameters of a kernel that visits the elements in one order.
flat_parameters *begin_flat(launch_plan *plan, int kernel, const layout *all);

// Enough work-items for each of a CPU's threads that those of unequal speed finish together.
enum { USUAL_THREAD_ITEMS = 32 };

// Deals `jobs` jobs of about `job_bytes` each to a CPU's work-items. Returns each one's share.
int64_t share_jobs(launch_plan *plan, int64_t jobs, int64_t job_bytes, const device_traits *traits);
int64_t share_among(launch_plan *plan, int64_t jobs, int64_t job_bytes, int64_t most_items);
