// What the commands share: exit statuses, options, the error line, and JSON strings.
#pragma once

#include "cli/system/process.h"

#include <ndcl.h>
#include <stdio.h>

typedef enum { SUCCEEDED = 0, FAILED = 1, WRONG_CALL = 2 } exit_status;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const exit_status tried = (call);                                                          \
        if (tried) return tried;                                                                   \
    } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define MIB ((int64_t)1 << 20)

static inline int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

typedef struct {
    const char *name;
    const char *synopsis; // What follows the name in a usage line.
    const char *summary;
    const char *details; // Whole lines for `ndcl NAME --help`, or null.
    exit_status (*run)(int argc, char **argv);
} command;

// One of a command's own options. It has either `value` or `flag`.
typedef struct {
    const char *name;
    char letter; // The short form, if any.
    const char **value;
    bool *flag;
} command_option;

typedef struct {
    ndcl_open_options open; // From --device and --cache-dir.
    int count;
    char **operands; // What follows the command's name, less the options.
} command_line;

// Names the command in error lines and for --help, and runs it on main's own arguments.
exit_status start_command(const command *chosen, int argc, char **argv);

// Parses the common options and `options`, which end with a zeroed entry and may be null.
// For --help, prints the command's help and exits.
exit_status parse_command_line(int argc, char **argv, const command_option *options,
                               command_line *line);

// Prints "ndcl COMMAND: message" to standard error, as one line whatever the arguments hold.
__attribute__((format(PRINTF_STYLE, 1, 2))) void print_error(const char *format, ...);

// Prints the message and yields the status. A macro, so that analysers see which status it is.
#define FAIL(status, ...) (print_error(__VA_ARGS__), (status))

#define OUT_OF_MEMORY() FAIL(FAILED, "out of memory")

// Turns a failure of the library into an error line.
static inline exit_status checked(ndcl_status status)
{
    return status ? FAIL(FAILED, "%s", ndcl_last_error()) : SUCCEEDED;
}

// Writes `text` with its quotes. A byte that is not UTF-8 is taken for Latin-1.
void print_json_string(FILE *file, const char *text);

// Adds a member to an object that has one already. JSON has no infinity or NaN, so those are null.
void print_json_number(FILE *file, const char *key, double value);

// As stpcpy, which Windows lacks: returns the end of the copy.
char *copy_text(char *to, const char *text);
