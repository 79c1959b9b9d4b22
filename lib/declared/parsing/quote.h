// Showing users the line of their own text that an error is about.
#pragma once

typedef struct {
    char text[256];
} quotation;

// The line, or the part of a long one around the column, and under it a caret. Both count from 1.
quotation quote_line(const char *text, long line, long column);
