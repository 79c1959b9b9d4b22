// All that the library asks of the operating system, locks aside. A function that returns int
// gives 0 or an errno value, and sets no message. Paths and variables are UTF-8 on Windows. Each
// system's file is in base/os.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    void *data;
    size_t size;
} blob;

// The names under which this system loads them.
extern const char os_opencl_library[], os_clblast_library[], os_cuda_library[];

// What to do if there is no OpenCL platform.
extern const char os_driver_advice[];

// Milliseconds on a clock that never goes back.
double os_now_ms(void);

// Seconds since 1970.
double os_date(void);

void os_sleep_ms(double ms);

// Lets another thread have the core, if one is waiting for it.
void os_yield(void);

// As pthread_cond_wait, for at most `ms`.
void os_wait_ms(pthread_cond_t *condition, pthread_mutex_t *mutex, double ms);

// The thread receives none of the application's signals.
int os_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

void os_join_thread(pthread_t thread);

// Has `handler` run first in each child that is forked from now on.
void os_after_fork(void (*handler)(void));

// At least 1, and the same for the life of the process.
int os_processor_count(void);

// Has `handler` run at exit, perhaps repeatedly. There can be only one. If the main thread asks,
// and is the one to exit, it runs before any library's destructors. A DLL's never runs.
void os_before_exit(void (*handler)(void));

// As malloc and free. The alignment is a power of two, and at least that of a pointer.
void *os_allocate_aligned(size_t alignment, size_t bytes);
void os_free_aligned(void *data);

enum { HUGE_PAGE_BYTES = 2 << 20 };

// Whether a process without privileges can ask for any.
extern const bool os_has_huge_pages;

// As os_allocate_aligned, in huge pages if the system has any to give.
void *os_allocate_huge_pages(size_t bytes);

// A stream whose text is in `text` once it is closed, if that returns true. The caller frees the
// text, after a failure too.
FILE *os_open_text(blob *text);
bool os_close_text(FILE *stream, blob *text);

// A function of a shared library, which then stays loaded. Null if either is missing. A null
// library stands for the names that the process has made global.
void *os_find_function(const char *library, const char *name);

// For this thread alone, since the application's locale may have a decimal comma. Returns the
// locale to go back to, or null if memory is short.
void *os_enter_c_locale(void);
void os_leave_c_locale(void *earlier);

// Null for a variable that is unset or empty.
const char *os_variable(const char *name);

// Every "NAME=value", then null.
const char *const *os_environment(void);

typedef struct {
    char text[4096];
} file_path;

// A path that would be too long comes out empty, which no call below accepts.
__attribute__((format(PRINTF_STYLE, 1, 2))) file_path os_path(const char *format, ...);

// The same file, whatever the working directory becomes, with links followed, even to a file that
// is yet to be made.
file_path os_absolute_path(const char *path);

bool os_is_absolute(const char *path);

file_path os_parent_of(const char *path);

// It stands between the paths of a list.
extern const char os_path_separator[];

// Where the user's programs keep their caches. Empty if os_home_variable is not set.
file_path os_user_caches(void);
extern const char os_home_variable[];

// Where PoCL keeps its own, unless it is told otherwise.
file_path os_pocl_cache(void);

// `pattern` is as the shell's.
bool os_name_matches(const char *name, const char *pattern);

typedef struct {
    int64_t size;
    double modified; // Seconds since 1970.
    bool is_regular;
    bool owner_may_read;
    bool anyone_may_write;
} file_facts;

int os_examine(const char *path, file_facts *facts);

bool os_may_write(const char *path);

// Whether a file of this size could be written in the directory now. It leaves none behind.
int os_try_room(const char *directory, int64_t bytes);

// Reads a regular file whole, and puts a zero byte after it. The caller frees the data.
int os_read_file(const char *path, blob *contents);

// Others see the old file or all of the new one. A writer that dies leaves PATH.RANDOM.tmp. The new
// file has the old one's permissions, and its owner and group where the caller may give them. A
// link is replaced, not followed. On Windows, the permissions come from the directory.
int os_replace_file(const char *path, blob contents);

// Creates the directory and its parents, where they are missing.
int os_make_directory(const char *path, bool is_private);

// Makes an empty file, or fails with EEXIST.
int os_create_file(const char *path);

// The file must exist.
int os_append_to_file(const char *path, blob contents);

// Sets the time of modification to now.
int os_touch(const char *path);

int os_remove(const char *path);

// Visits the names in alphabetical order.
int os_list_directory(const char *path, void (*visit)(const char *name, void *context),
                      void *context);
