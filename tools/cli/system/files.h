// What the command asks of files, beyond what MinGW's C library shares with POSIX. After a failure,
// errno has the reason.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PATH_BYTES = 4096 };

// Returns a descriptor, or -1. It does not wait for a pipe's writer.
int open_for_reading(const char *path);

// Returns the bytes that were read, or -1.
int64_t read_at(int descriptor, void *data, size_t bytes, int64_t position);

// The file's first bytes, or null. They outlive the descriptor, and the file may then be replaced.
void *map_file(int descriptor, size_t bytes);
void unmap_file(void *mapping, size_t bytes);

// As malloc, for an array that is filled at once.
void *allocate_large(size_t bytes);

// The absolute path of what exists, with links followed.
bool resolve_path(const char *name, char path[PATH_BYTES]);

typedef struct {
    char path[PATH_BYTES];
    char directory[PATH_BYTES]; // Absolute, so that netCDF-C cannot take it for a URL.
} location;

// Follows symbolic links to their end, which need not exist yet.
bool locate(const char *name, location *target);

// Whether both exist, and are one directory or one regular file.
bool is_one_file(const char *first, const char *second, bool as_directory);

// Whether these would name one file, if they were in one directory.
bool has_same_last_name(const char *first, const char *second);

// A link that leads nowhere counts.
bool is_name_taken(const char *path);

// As mkdtemp: the pattern ends in XXXXXX.
bool make_unique_directory(char *pattern);

// A new directory among the temporary files, in memory if that is asked for and the system has
// such.
bool make_scratch_directory(bool in_memory, char path[PATH_BYTES]);

void remove_tree(const char *directory);

// Has `clean` run if the process is interrupted or told to end. It must be safe in a signal
// handler.
void clean_up_on_interrupt(void (*clean)(void));

// Puts the draft in the place of `path`. A file that is there passes on its permissions, and lives
// on as `backup`, unless that is null. Returns the name that could not be written, or null.
const char *put_in_place(const char *draft, const char *path, const char *backup);

// Files that are made from now on may be read by all, and not written by all.
void share_new_files(void);

// Null if `least_room` bytes can be written there. A missing directory will be made in its parent.
const char *why_unwritable(const char *directory, uint64_t least_room);

// Null unless anyone may write to the directory, and then how to change that.
const char *how_to_protect(const char *directory);
