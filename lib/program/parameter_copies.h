// Mesa 22.3's llvmpipe crashes on a kernel that indexes an array within a struct that it takes by
// value, as all of ours do. There a kernel first copies its structs to private memory.
#pragma once

#include <ndcl.h>

// The statements that end such a kernel.
extern const char private_padding[];

// Replaces a program's text by one in which the kernels from cl/ make copies. It frees the old
// text, and leaves null after a failure. A user's own text stays as it is.
ndcl_status add_parameter_copies(char **text);
