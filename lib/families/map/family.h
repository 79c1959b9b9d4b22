// Maps: kernels whose body runs once for each element.
#pragma once

#include "cl/map/parameters.h"
#include "families/table.h"

#include <stdio.h>

// A CPU has only the first. Only a fused map has enough inputs to repay compiling the last.
enum { MAP_ROWS, MAP_TILES, MAP_SMALL, MAP_FLAT, MAP_STACKS, MAP_KERNELS };

// A map's parameters, as the host writes them. The program's own struct has as many axes as fit.
typedef struct {
    map_header head;
    int64_t axes[(MAX_ARGUMENT_BYTES - sizeof(map_header)) / sizeof(int64_t)];
} map_parameters;

// The widths of the elements that a map holds for each step, in memory and in registers.
typedef struct {
    int widest, total;
} map_widths;

map_widths measure_map(signature id);

// The rest serves fused maps too.
kernel_sizes size_map(signature id, int kernel, const device_traits *traits);
kernel_list list_map_kernels(signature id, const device_traits *traits);
void write_map_skeleton(FILE *out, signature id, const device_traits *traits);
ndcl_status check_map(ndcl_kernel *kernel);
