// All that the library asks of the operating system, threads aside. A function that returns int
// gives 0 or an errno value, and sets no message.
#ifndef NDCL_BASE_OS_H
#define NDCL_BASE_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *data;
    size_t size;
} blob;

// Milliseconds on a clock that never goes back.
double os_now_ms(void);

// Null for a variable that is unset or empty.
const char *os_variable(const char *name);

// Every "NAME=value", then null.
const char *const *os_environment(void);

typedef struct {
    char text[4096];
} file_path;

// A path that would be too long comes out empty, which no call below accepts.
__attribute__((format(printf, 1, 2))) file_path os_path(const char *format, ...);

// The same file, whatever the working directory becomes.
file_path os_absolute_path(const char *path);

typedef struct {
    int64_t size;
    double modified; // Seconds since 1970.
    bool is_regular;
    bool anyone_may_write;
} file_facts;

int os_examine(const char *path, file_facts *facts);

// Reads a regular file whole, and puts a zero byte after it. The caller frees the data.
int os_read_file(const char *path, blob *contents);

// Others see the old file or all of the new one. A writer that dies leaves PATH.RANDOM.tmp.
int os_replace_file(const char *path, blob contents);

// Creates the directory and its parents, where they are missing.
int os_make_directory(const char *path, bool is_private);

#endif
