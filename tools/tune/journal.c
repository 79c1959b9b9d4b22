#include "tune/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1 << 15 };

static exit_status keep_line(journal *notes, const char *line)
{
    const size_t bytes = strlen(line) + 1;
    char *grown = realloc(notes->lines, notes->length + bytes);
    if (!grown) return OUT_OF_MEMORY();
    notes->lines = grown;
    memcpy(grown + notes->length, line, bytes);
    notes->length += bytes;
    return SUCCEEDED;
}

exit_status open_journal(journal *notes, const char *profile)
{
    *notes = (journal){0};
    snprintf(notes->path, sizeof notes->path, "%s.progress", profile);
    FILE *file = fopen(notes->path, "r");
    if (!file) return SUCCEEDED;
    exit_status status = SUCCEEDED;
    for (char line[LONGEST_LINE]; !status && fgets(line, sizeof line, file);) {
        char *end = strchr(line, '\n');
        if (!end) status = FAIL(FAILED, "%s is damaged; remove it to start again", notes->path);
        if (!end) break;
        *end = '\0';
        status = keep_line(notes, line);
    }
    fclose(file);
    return status;
}

exit_status add_note(journal *notes, const char *kind, const char *text)
{
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "%s %s", kind, text);
    FILE *file = fopen(notes->path, "a");
    const bool is_written = file && fprintf(file, "%s\n", line) > 0;
    if (!file || fclose(file) || !is_written)
        return FAIL(FAILED, "cannot write %s: %s", notes->path, strerror(errno));
    return keep_line(notes, line);
}

const char *next_note(const journal *notes, const char *kind, const char *previous)
{
    const size_t length = strlen(kind);
    size_t at = previous ? (size_t)(previous - notes->lines) + strlen(previous) + 1 : 0;
    for (; at < notes->length; at += strlen(notes->lines + at) + 1) {
        const char *line = notes->lines + at;
        if (strncmp(line, kind, length) == 0 && line[length] == ' ') return line + length + 1;
    }
    return NULL;
}

bool has_note(const journal *notes, const char *kind, const char *start)
{
    for (const char *text = NULL; (text = next_note(notes, kind, text));)
        if (strncmp(text, start, strlen(start)) == 0) return true;
    return false;
}
