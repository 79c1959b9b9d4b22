// declaration = parameters | NAME "(" parameters ")"
// parameter   = ("in" | "out" | "inout") TYPE NAME ["[" axes "]"]
//             | TYPE NAME
//             | "index" ["[" NUMBER "]"] NAME
// axes        = ":" {"," ":"} ["," "..."] | "..." "," ":" {"," ":"}
#include "declared/parsing/declaration.h"

#include "base/status.h"
#include "declared/parsing/quote.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz_" CAPITALS DIGITS

typedef struct {
    const char *text;
    const char *token; // The next one to be read.
    size_t length;
    kernel_declaration *parsed;
} parser;

ndcl_status blame_declaration(const char *text, int position)
{
    int line = 1, column = 1;
    for (int i = 0; i < position; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + 1;
    }
    const quotation quoted = quote_line(text, line, column);
    if (line > 1)
        return FAIL(NDCL_ERROR_ARGUMENT, "declaration, line %d, column %d: %s\n%s", line, column,
                    ndcl_last_error(), quoted.text);
    return FAIL(NDCL_ERROR_ARGUMENT, "declaration, column %d: %s\n%s", column, ndcl_last_error(),
                quoted.text);
}

// The token stays where the parser stopped, which is where the message will point.
#define REFUSE(...) FAIL(NDCL_ERROR_ARGUMENT, __VA_ARGS__)

static void advance(parser *at)
{
    at->token += at->length;
    at->token += strspn(at->token, " \t\r\n");
    at->length = strspn(at->token, NAME_CHARACTERS);
    if (at->length == 0 && *at->token) at->length = strncmp(at->token, "...", 3) == 0 ? 3 : 1;
}

static bool sees(const parser *at, const char *token)
{
    return strlen(token) == at->length && strncmp(at->token, token, at->length) == 0;
}

static bool accept(parser *at, const char *token)
{
    if (!sees(at, token)) return false;
    advance(at);
    return true;
}

static ndcl_status expect(parser *at, const char *token, const char *choices)
{
    return accept(at, token) ? NDCL_OK : REFUSE("expected %s", choices);
}

static ndcl_status peek_name(const parser *at, const char *what, identifier *name)
{
    if (strspn(at->token, NAME_CHARACTERS) == 0 || strchr(DIGITS, *at->token))
        return REFUSE("expected %s", what);
    if (at->length > MAX_NAME) return REFUSE("a name has at most %d characters", MAX_NAME);
    if (strncmp(at->token, "ndcl_", 5) == 0) return REFUSE("names that begin with ndcl_ are taken");
    *name = (identifier){""};
    memcpy(name->text, at->token, at->length);
    return NDCL_OK;
}

static int find_generic(const parser *at)
{
    int generic = 0;
    while (generic < at->parsed->generic_count && !sees(at, at->parsed->generics[generic].text))
        generic++;
    return generic;
}

static ndcl_status check_unused(const parser *at)
{
    bool is_used = find_generic(at) < at->parsed->generic_count;
    for (int n = 0; n < at->parsed->count; n++)
        is_used |= sees(at, at->parsed->parameters[n].name.text);
    return is_used ? REFUSE("%.*s is declared already", (int)at->length, at->token) : NDCL_OK;
}

static ndcl_status parse_type(parser *at, parameter *declared)
{
    identifier name;
    TRY(peek_name(at, declared->role ? "a type" : "in, out, inout, index or a type", &name));
    declared->type = (int)ndcl_type_named(name.text);
    if (!declared->type && !strchr(CAPITALS, *name.text))
        return REFUSE("%s is not %sa type; those are bool, i8 to i64, u8 to u64, f16, f32, f64, "
                      "c64, c128, and generic ones that begin with a capital, such as T",
                      name.text, declared->role ? "" : "in, out, inout, index or ");

    declared->generic = declared->type ? 0 : find_generic(at);
    if (!declared->type && declared->generic == at->parsed->generic_count) {
        if (declared->generic == MAX_GENERICS)
            return REFUSE("a kernel has at most %d generic types", MAX_GENERICS);
        TRY(check_unused(at));
        at->parsed->generics[at->parsed->generic_count++] = name;
    }
    advance(at);
    return NDCL_OK;
}

static ndcl_status parse_axes(parser *at, parameter *declared)
{
    declared->is_mapped = declared->whole_axes_trail = accept(at, "...");
    if (declared->is_mapped) TRY(expect(at, ",", "\", :\""));
    do {
        if (!declared->is_mapped && accept(at, "...")) {
            declared->is_mapped = true;
            return expect(at, "]", "\"]\"");
        }
        if (declared->whole_axes++ == NDCL_MAX_RANK)
            return REFUSE("an array has at most %d axes", NDCL_MAX_RANK);
        TRY(expect(at, ":", "\":\" for each axis; lengths come with the arguments"));
    } while (accept(at, ","));
    return expect(at, "]", "\",\" or \"]\"");
}

static ndcl_status parse_index_axis(parser *at, parameter *declared)
{
    const int sign = accept(at, "-") ? -1 : 1;
    const bool is_number = at->length > 0 && strspn(at->token, DIGITS) == at->length;
    const long axis = is_number ? sign * strtol(at->token, NULL, 10) : FLAT_INDEX;
    if (axis < -NDCL_MAX_RANK || axis >= NDCL_MAX_RANK)
        return REFUSE("expected an axis, from %d to %d", -NDCL_MAX_RANK, NDCL_MAX_RANK - 1);
    declared->index_axis = (int)axis;
    advance(at);
    return expect(at, "]", "\"]\"");
}

static parameter_role parse_role(parser *at)
{
    static const char *const words[] = {
        [ROLE_IN] = "in", [ROLE_OUT] = "out", [ROLE_INOUT] = "inout", [ROLE_INDEX] = "index"};
    for (parameter_role role = ROLE_IN; role <= ROLE_INDEX; role++) {
        if (accept(at, words[role])) return role;
    }
    return ROLE_SCALAR;
}

static ndcl_status parse_parameter(parser *at, parameter *declared)
{
    *declared = (parameter){.position = (int)(at->token - at->text), .index_axis = FLAT_INDEX};
    declared->role = parse_role(at);
    declared->is_mapped = declared->role != ROLE_SCALAR;
    if (declared->role == ROLE_INDEX) {
        declared->type = NDCL_I64;
        if (accept(at, "[")) TRY(parse_index_axis(at, declared));
    } else {
        TRY(parse_type(at, declared));
    }

    if (sees(at, "*"))
        return REFUSE("expected a name; a whole array is written as in \"in T a[:]\"");
    TRY(peek_name(at, "a name", &declared->name));
    TRY(check_unused(at));
    advance(at);
    if (sees(at, "[") && !is_array(declared))
        return REFUSE("an array needs in, out or inout before its type");
    return accept(at, "[") ? parse_axes(at, declared) : NDCL_OK;
}

static void add_parameter(kernel_declaration *parsed, parameter declared)
{
    const int place = declared.role == ROLE_INDEX ? parsed->count : parsed->argument_count++;
    char label[sizeof declared.label];
    snprintf(label, sizeof label, "argument %hhu (%s)", (unsigned char)(place + 1),
             declared.name.text);
    memcpy(declared.label, label, sizeof label);

    for (int n = parsed->count++; n > place; n--)
        parsed->parameters[n] = parsed->parameters[n - 1];
    parsed->parameters[place] = declared;
}

static ndcl_status parse_whole(parser *at)
{
    parser after_name = *at;
    advance(&after_name);
    const bool is_named = accept(&after_name, "(");
    if (is_named) {
        TRY(peek_name(at, "the kernel's name", &at->parsed->name));
        *at = after_name;
    }
    do {
        parameter declared;
        if (at->parsed->count == MAX_PARAMETERS)
            return REFUSE("a kernel has at most %d parameters", MAX_PARAMETERS);
        TRY(parse_parameter(at, &declared));
        add_parameter(at->parsed, declared);
    } while (accept(at, ","));

    if (is_named) TRY(expect(at, ")", "\",\" or \")\""));
    return expect(at, "", is_named ? "the end" : "\",\" or the end");
}

ndcl_status parse_declaration(const char *text, kernel_declaration *parsed)
{
    if (strnlen(text, NDCL_MAX_DECLARATION + 1) > NDCL_MAX_DECLARATION)
        return FAIL(NDCL_ERROR_ARGUMENT, "the declaration is longer than the limit of %d bytes",
                    NDCL_MAX_DECLARATION);

    *parsed = (kernel_declaration){.name = {"kernel"}};
    parser at = {text, text, 0, parsed};
    advance(&at);
    return parse_whole(&at) ? blame_declaration(text, (int)(at.token - text)) : NDCL_OK;
}
