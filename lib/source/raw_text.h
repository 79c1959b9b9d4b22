// The text of a raw kernel's program.
#ifndef NDCL_SOURCE_RAW_TEXT_H
#define NDCL_SOURCE_RAW_TEXT_H

#include "source/program_text.h"

kernel_list list_raw_kernels(signature id, const device_traits *traits);
ndcl_status assemble_raw(signature id, const device_traits *traits, char **text);

#endif
