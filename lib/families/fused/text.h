// The text of a fused program. After the kernels of a map or a reduction come
//   1. for each statement, a struct of its parameters' values;
//   2. the function that those kernels call, which passes values from statement to statement;
//   3. for each statement, the function that its own program has, under another name.
#pragma once

#include "families/fused/chain.h"

ndcl_status assemble_chain(signature id, const device_traits *traits, char **text);
