#include "declared/text/hygiene.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

// This reads only the files of cl/, which are formatted alike and have no block comments.
typedef struct {
    const char *at;
    int depth; // Of all brackets.
    bool in_enum;
    char previous; // The last mark.
} scanner;

typedef struct {
    char text[64];
    bool is_macro;
} found_name;

static const char *end_of_line(const char *at)
{
    do {
        at += 1 + strcspn(at + 1, "\n");
    } while (*at && at[-1] == '\\');
    return at;
}

static const char *take_name(const char *at, found_name *name)
{
    size_t length = 0;
    for (; isalnum((unsigned char)at[length]) || at[length] == '_'; length++) {
        if (length + 1 < sizeof name->text) name->text[length] = at[length];
    }
    name->text[length < sizeof name->text ? length : sizeof name->text - 1] = '\0';
    return at + length;
}

// Whether the name that was just read is being declared at file scope.
static bool is_declared(scanner *scan, const char *name)
{
    if (scan->depth == 0 && strcmp(name, "enum") == 0) scan->in_enum = true;
    if (scan->in_enum && scan->depth == 1) return scan->previous == '{' || scan->previous == ',';
    const bool calls_macro = *name >= 'A' && *name <= 'Z';
    return scan->depth == 0 && !calls_macro && (*scan->at == '(' || *scan->at == ';');
}

static void pass_mark(scanner *scan)
{
    const char mark = *scan->at++;
    if (mark == ' ' || mark == '\n') return;
    scan->depth += (mark == '(' || mark == '{') - (mark == ')' || mark == '}');
    scan->in_enum &= mark != ';';
    scan->previous = mark;
}

static bool next_name(scanner *scan, found_name *name)
{
    while (*scan->at) {
        const char *start = scan->at;
        if (*start == '#' || (start[0] == '/' && start[1] == '/')) {
            scan->at = end_of_line(start);
            name->is_macro = strncmp(start, "#define ", 8) == 0;
            if (name->is_macro) return take_name(start + 8, name);
        } else if ((scan->at = take_name(start, name)) == start) {
            pass_mark(scan);
        } else if (is_declared(scan, name->text)) {
            name->is_macro = false;
            return true;
        }
    }
    return false;
}

static bool is_private(const found_name *name)
{
    return strncmp(name->text, "ndcl_", 5) != 0 && name->text[0] != '_';
}

void write_hidden(FILE *out, const char *ours, const char *tag)
{
    found_name name;
    for (scanner scan = {.at = ours}; next_name(&scan, &name);) {
        if (!name.is_macro && is_private(&name))
            fprintf(out, "#define %s ndcl_%s_%s\n", name.text, tag, name.text);
    }
    fputs(ours, out);
    for (scanner scan = {.at = ours}; next_name(&scan, &name);) {
        if (is_private(&name)) fprintf(out, "#undef %s\n", name.text);
    }
}
