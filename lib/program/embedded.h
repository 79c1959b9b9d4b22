// The files of cl/, which the build embeds.
#pragma once

typedef struct {
    const char *name;
    const char *text;
} embedded_file;

// Ends with a null name.
extern const embedded_file embedded_files[];
