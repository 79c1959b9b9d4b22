// What posix.c needs of linux.c or macos.c.
#pragma once

#include "base/os.h"

#include <sys/stat.h>

void advise_huge_pages(void *pages, size_t bytes);

struct timespec time_of_modification(const struct stat *status);

// Gives 0 or an errno value.
int reserve_room(int file, int64_t bytes);

// Gives the file the other's access control list, or none if that has none.
void copy_access_list(int file, const char *old_path);
