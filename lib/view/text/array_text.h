// Arrays as NumPy's print writes them.
#pragma once

#include <ndcl.h>
#include <stdio.h>

// An array of more elements shows only so many indices at each end of each axis.
enum { MAX_UNSHORTENED = 1000, EDGE_ITEMS = 3 };

// Writes a host array, with no newline after it. The thread's locale must be "C".
void write_array(FILE *out, const ndcl_array *array, bool is_shortened);
