// What a tuning has done so far, kept in a file so that it can be resumed. Each line is a note: a
// word for its kind, a space and some text.
#pragma once

#include "cli/command.h"

typedef struct {
    char path[PATH_BYTES + 16];
    char *lines; // Each ends with a zero byte.
    size_t length;
} journal;

// Reads the notes that lie beside this profile, if any. The caller frees `lines`.
exit_status open_journal(journal *notes, const char *profile);

exit_status add_note(journal *notes, const char *kind, const char *text);

// The text of the next note of this kind, or null. A null `previous` gives the first. Adding a note
// moves them all.
const char *next_note(const journal *notes, const char *kind, const char *previous);

// Whether the text of one begins so.
bool has_note(const journal *notes, const char *kind, const char *start);
