// How a built-in map is told that an input is promoted: not of the type that it computes in.
#ifndef NDCL_CL_MAP_PROMOTED_H
#define NDCL_CL_MAP_PROMOTED_H

// A format is a width in bytes, plus at most one of these. That of any other input is 0.
enum { FORMAT_WIDTH = 15, FORMAT_SIGNED = 16, FORMAT_FLOAT = 32, FORMAT_BOOL = 64 };

// The formats are bytes of the argument block's first word, by parameter number.
#define FORMAT_SHIFT(number) (32 + 8 * (number))

#endif
