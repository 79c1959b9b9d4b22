// The text of a map's program.
#ifndef NDCL_SOURCE_MAP_TEXT_H
#define NDCL_SOURCE_MAP_TEXT_H

#include "source/program_text.h"

kernel_list list_map_kernels(signature id, const device_traits *traits);
ndcl_status assemble_map(signature id, const device_traits *traits, char **text);

#endif
