// Stepping through text by lines.
#pragma once

#include <string.h>

// After the last line, the text's final zero.
static inline const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}
