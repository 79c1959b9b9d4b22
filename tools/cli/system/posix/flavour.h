// What the files of this folder need of linux/ or macos/.
#pragma once

#include <stddef.h>

// A directory in memory from which code may run, or null.
const char *find_memory_directory(void);

// Asks for huge pages behind this memory, if the system has any.
void prefer_huge_pages(void *data, size_t bytes);
