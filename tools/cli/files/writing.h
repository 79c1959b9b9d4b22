// Writing a file whole or not at all.
#ifndef NDCL_CLI_FILES_WRITING_H
#define NDCL_CLI_FILES_WRITING_H

#include "cli/files/format.h"

// Reports errno.
exit_status cannot_write(const char *name);

// Closes the file, and reports any failure to write it.
exit_status close_written(FILE *file, const char *name);

// Fails if `name` plainly cannot be written, so that no work is done in vain.
exit_status check_writable(const char *name);

// Has the format write a draft, which then takes the place of `out.name`, or of the file that it
// links to. A file that is replaced passes on its permissions.
exit_status write_atomically(const file_format *format, output out);

#endif
