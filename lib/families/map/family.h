// Maps: kernels whose body runs once for each element.
#pragma once

#include "cl/map/parameters.h"
#include "families/table.h"

enum { MAP_ROWS, MAP_TILES, MAP_SMALL }; // A CPU has only the first.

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
