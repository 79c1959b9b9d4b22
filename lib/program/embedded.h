// The files of cl/, which the build embeds.
#ifndef NDCL_PROGRAM_EMBEDDED_H
#define NDCL_PROGRAM_EMBEDDED_H

typedef struct {
    const char *name;
    const char *text;
} embedded_file;

// Ends with a null name.
extern const embedded_file embedded_files[];

#endif
