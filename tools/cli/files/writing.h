// Writing a file whole or not at all.
#pragma once

#include "cli/files/format.h"

// Reports errno.
exit_status cannot_write(const char *name);

// Closes the file, and reports any failure to write it.
exit_status close_written(FILE *file, const char *name);

// Fails if `name` plainly cannot be written, so that no work is done in vain.
exit_status check_writable(const char *name);

// Whether two names, by any spelling or link, are one regular file, or would be once it is written.
bool is_same_file(const char *first, const char *second);

// A name beside the file that `name` stands for, which is neither taken nor `spared`, if that is
// not null: NAME.orig, or else NAME.orig.1 and so on.
exit_status name_backup(const char *name, const char *spared, char backup[PATH_BYTES]);

// Has the format write a draft, which then takes the place of `out.name`, or of the file that it
// links to. A file that is replaced passes on its permissions, and lives on as `backup`, unless
// that is null.
exit_status write_atomically(const file_format *format, output out, const char *backup);
