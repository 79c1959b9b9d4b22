// What the command asks of the system, apart from files and workers.
#pragma once

#include "cli/system/files.h"

// Milliseconds on a monotonic clock.
double now_ms(void);

int count_processors(void);

// Its name, release and kind of processor.
void describe_system(char *text, size_t capacity);

// Makes a terminal show UTF-8, until the process ends.
void prepare_terminal(void);

// If so, it takes ANSI's escapes.
bool is_error_stream_a_terminal(void);

void set_variable(const char *name, const char *value);

// Every "NAME=value", then null.
char **list_environment(void);

// The variable that leads to the user's caches.
extern const char home_variable[];

// Where PoCL keeps its cache, unless POCL_CACHE_DIR is set.
void find_pocl_cache(char path[PATH_BYTES]);

// The library stays loaded, as few drivers survive unloading. Returns null, and `*reason`, if
// either is missing.
void *load_function(const char *library, const char *name, const char **reason);
