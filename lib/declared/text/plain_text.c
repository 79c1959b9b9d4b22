#include "declared/text/plain_text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void spell_characters(char *to)
{
    static const char trigraphs[] = "=/'()!<>-", meanings[] = "#\\^[]|{}~";
    const char *from = to + (strncmp(to, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    for (; *from; from++) {
        const char *third =
            from[0] == '?' && from[1] == '?' && from[2] ? strchr(trigraphs, from[2]) : NULL;
        if (third) {
            *to++ = meanings[third - trigraphs];
            from += 2;
        } else if (*from == '\r') {
            *to++ = '\n';
            from += from[1] == '\n';
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

// Compilers forgive blanks after the backslash.
static void join_lines(char *to)
{
    for (const char *from = to; *from; from++) {
        const char *after = *from == '\\' ? from + 1 + strspn(from + 1, " \t\f\v") : "";
        if (*after == '\n')
            from = after;
        else
            *to++ = *from;
    }
    *to = '\0';
}

// Of a string or a character constant, which ends with its line at the latest.
static size_t literal_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != *text)
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == *text);
}

static void blank_comments(char *to)
{
    for (const char *from = to; *from;) {
        if (from[0] == '/' && from[1] == '/') {
            from += strcspn(from, "\n");
        } else if (from[0] == '/' && from[1] == '*') {
            const char *end = strstr(from + 2, "*/");
            from = end ? end + 2 : "";
            *to++ = ' ';
        } else {
            for (size_t left = *from == '"' || *from == '\'' ? literal_length(from) : 1; left--;)
                *to++ = *from++;
        }
    }
    *to = '\0';
}

void make_plain(char *text)
{
    spell_characters(text);
    join_lines(text);
    blank_comments(text);
}
