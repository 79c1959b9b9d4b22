// The header of a .npy file: a magic string, a version, a length and a Python dictionary.
#pragma once

#include "cli/command.h"

#define NPY_MAGIC "\x93NUMPY"

typedef struct {
    ndcl_type type;
    ndcl_shape shape;
    bool is_column_major;
    bool is_swapped; // In the byte order that the host does not use.
    size_t size;     // The elements follow this many bytes.
} npy_header;

// `file` holds the whole file, of `size` bytes. `name` is for messages.
exit_status parse_npy_header(const char *name, const unsigned char *file, size_t size,
                             npy_header *header);

// Writes the header for a row-major array in the host's byte order.
void write_npy_header(FILE *file, ndcl_type type, ndcl_shape shape);
