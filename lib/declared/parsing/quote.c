#include "declared/parsing/quote.h"

#include "base/integers.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 100 };

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

quotation quote_line(const char *text, long line, long column)
{
    for (const char *end; line > 1 && (end = strchr(text, '\n')); line--)
        text = end + 1;
    const int64_t length = (int64_t)strcspn(text, "\r\n"), caret = clamp(column - 1, 0, length);
    int64_t start = clamp(caret - WIDTH / 2, 0, larger(length - WIDTH, 0));
    int64_t end = smaller(start + WIDTH, length);
    while (start < caret && continues_character(text[start]))
        start++;
    while (end > caret && continues_character(text[end]))
        end--;

    char indent[WIDTH + 1] = "";
    for (int64_t from = start, to = 0; from < caret; from++) {
        if (!continues_character(text[from])) indent[to++] = text[from] == '\t' ? '\t' : ' ';
    }
    quotation quoted;
    snprintf(quoted.text, sizeof quoted.text, "    %.*s\n    %s^", (int)(end - start), text + start,
             indent);
    return quoted;
}
