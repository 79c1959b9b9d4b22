// The file formats, behind one interface.
#pragma once

#include "cli/files/host.h"
#include "cli/files/missing.h"
#include "cli/files/trace.h"
#include "cli/system/files.h"

#include <limits.h>

enum { NAME_CAPACITY = 320 };

typedef struct file_format file_format;

// An array in a file, described but not yet read.
typedef struct {
    char path[PATH_BYTES];
    const char *variable; // Null if none was named.
    bool raw;
    int descriptor;
    int64_t file_size;
    const file_format *format;

    // Set by the format:
    ndcl_type type;
    ndcl_shape shape;
    char names[NDCL_MAX_RANK][NAME_CAPACITY]; // Empty where dimensions have no names.
    bool has_marker;                          // Whether the file says that values may be missing.
    exact_real marker;                        // If so, the value that stands for them, or NaN.
    bool needs_masking; // What marks them does not survive decoding, so only MASK_ALL will do.
    void *state;
} input;

typedef struct {
    const char *name; // For messages.
    const char *path; // Where to write.
    ndcl_array array; // Row-major, on the host. The writer may change its elements.
    const input *source;
    const trace *trace;
    masking masking; // How the source was read.
    bool has_marker; // Whether the elements that equal `marker`, which may be NaN, are missing.
    exact_real marker;
    const bool *missing_nans; // Set if not every NaN is missing, and true for those that are.
} output;

struct file_format {
    exit_status (*open)(input *in);
    // `*elements` lies in `buffer`, or in memory that lasts until the input is closed.
    exit_status (*read)(const input *in, const region *part, host_buffer *buffer,
                        ndcl_array *elements);
    // Follows `read`, and makes values of the stored numbers. Null if they are values already.
    exit_status (*decode)(const input *in, masking wanted, const ndcl_array *elements,
                          findings *found);
    // Whether the file has variables that `out` would lack. Null if files hold only one array.
    bool (*holds_more)(const input *in, const output *out);
    // Also follows an `open` that failed.
    void (*close)(input *in);
    // Refuses a type that `write` cannot store. Null if there is none.
    exit_status (*check_type)(const char *name, ndcl_type type);
    exit_status (*write)(const output *out);
};

extern const file_format npy_format, netcdf_format;

// Gives the file of FILE[:VARIABLE], and returns the variable or null.
const char *split_input(const char *argument, char path[PATH_BYTES]);

// Opens FILE[:VARIABLE] in the format that its content shows. Close it even after a failure.
exit_status open_input(input *in, const char *argument, bool raw);
void close_input(input *in);

// The format that a file name's ending asks for.
exit_status choose_output_format(const char *name, const file_format **format);
