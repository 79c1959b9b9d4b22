// What the planners of a scan for GPUs and CPUs share.
#pragma once

#include "families/scan/family.h"
#include "program/launch.h"

typedef struct {
    layout_axis along;
    layout lines;    // The other axes, in the target's order.
    int inner_count; // How many of those lie inside `along` in the target.
    signature program;
    int result_width;
    const device_traits *traits;
} scan_problem;

// Makes sides of the first axis inside the scanned one and the first outside it, where they are
// wanted and exist. A side that is missing has length 1. The other axes become `rest`.
void choose_sides(scan_parameters *p, const scan_problem *problem, bool inner, bool outer);

// Cuts the sides into tiles of these sizes, and returns the number of bundles of lines.
int64_t cut_tiles(scan_parameters *p, int64_t inner, int64_t along, int64_t outer);

// Cuts the lines into about `wanted` chunks, if they are long enough, and returns how many.
int64_t cut_lines(scan_parameters *p, int64_t wanted);

// Each completes a plan whose offsets are filled in.
void plan_gpu_scan(launch_plan *plan, const scan_problem *problem);
void plan_cpu_scan(launch_plan *plan, const scan_problem *problem);
