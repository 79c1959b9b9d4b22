#include "declared/text/build_log.h"

#include "base/lines.h"
#include "base/status.h"
#include "declared/parsing/quote.h"

#include <stdlib.h>
#include <string.h>

#define LINE_MARK "#line 1 \""

typedef struct {
    kernel_part part; // PART_COUNT for none of the user's.
    long line, column;
} place;

static kernel_part part_named(const char *name, size_t length)
{
    kernel_part part = 0;
    while (part < PART_COUNT &&
           (strlen(part_names[part]) != length || strncmp(name, part_names[part], length) != 0))
        part++;
    return part;
}

// NVIDIA's compiler and Oclgrind ignore #line, and count through the whole program.
static place follow_marks(const char *program, place reported)
{
    place found = {PART_COUNT, reported.line, reported.column};
    for (long line = 1; *program && line < reported.line; line++, program = next_line(program)) {
        if (strncmp(program, LINE_MARK, strlen(LINE_MARK)) != 0) continue;
        const char *name = program + strlen(LINE_MARK);
        found.part = part_named(name, strcspn(name, "\""));
        found.line = reported.line - line;
    }
    // A line past the end is in one of the compiler's own headers.
    if (!*program) found.part = PART_COUNT;
    return found;
}

// Compilers write FILE:LINE:COLUMN, before or after the word "error".
static bool read_place(const char *message, const char *program, place *found)
{
    for (const char *colon = message; (colon = strchr(colon, ':')); colon++) {
        char *end;
        if (colon[1] < '1' || colon[1] > '9') continue;
        found->line = strtol(colon + 1, &end, 10);
        found->column = *end == ':' ? strtol(end + 1, NULL, 10) : 1;

        const char *file = colon;
        while (file > message && !strchr(" /", file[-1]))
            file--;
        found->part = part_named(file, (size_t)(colon - file));
        if (found->part == PART_COUNT) *found = follow_marks(program, *found);
        return true;
    }
    return false;
}

void quote_failed_line(signature id, const char *program)
{
    saved_message log = save_message();
    char *rest;
    place at = {PART_COUNT, 0, 0};
    for (char *line = strtok_r(log.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strstr(line, "error") && read_place(line, program, &at)) break;
    }
    if (at.part == PART_COUNT || !id.kernel->texts.part[at.part]) return;
    set_message("%s, line %ld:\n%s\n%s", part_names[at.part], at.line,
                quote_line(id.kernel->texts.part[at.part], at.line, at.column).text,
                ndcl_last_error());
}
