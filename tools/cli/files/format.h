// The file formats, behind one interface.
#ifndef NDCL_CLI_FILES_FORMAT_H
#define NDCL_CLI_FILES_FORMAT_H

#include "cli/files/host.h"
#include "cli/files/trace.h"

#include <limits.h>

enum { NAME_CAPACITY = 320 };

typedef struct file_format file_format;

// An array in a file, described but not yet read.
typedef struct {
    char path[PATH_MAX];
    const char *variable; // Null if none was named.
    bool raw;
    int descriptor;
    int64_t file_size;
    const file_format *format;

    // Set by the format:
    ndcl_type type;
    ndcl_shape shape;
    char names[NDCL_MAX_RANK][NAME_CAPACITY]; // Empty where dimensions have no names.
    void *state;
} input;

typedef struct {
    const char *name; // For messages.
    const char *path; // Where to write.
    ndcl_array array; // Row-major, on the host. The writer may change its elements.
    const input *source;
    const trace *trace;
} output;

struct file_format {
    exit_status (*open)(input *in);
    // `*elements` lies in `buffer`, or in memory that lasts until the input is closed.
    exit_status (*read)(const input *in, const region *part, host_buffer *buffer,
                        ndcl_array *elements);
    // Also follows an `open` that failed.
    void (*close)(input *in);
    // Refuses a type that `write` cannot store. Null if there is none.
    exit_status (*check_type)(const char *name, ndcl_type type);
    exit_status (*write)(const output *out);
};

extern const file_format npy_format, netcdf_format;

// Opens FILE[:VARIABLE] in the format that its content shows. Close it even after a failure.
exit_status open_input(input *in, const char *argument, bool raw);
void close_input(input *in);

// The format that a file name's ending asks for.
exit_status choose_output_format(const char *name, const file_format **format);

#endif
