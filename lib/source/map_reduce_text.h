// The text of a user's reduction or search: the built-in kernels, over elements that are computed.
#ifndef NDCL_SOURCE_MAP_REDUCE_TEXT_H
#define NDCL_SOURCE_MAP_REDUCE_TEXT_H

#include "source/program_text.h"

kernel_list list_map_reduce_kernels(signature id, const device_traits *traits);
ndcl_status assemble_map_reduce(signature id, const device_traits *traits, char **text);

#endif
