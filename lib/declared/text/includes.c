// Conditions are not evaluated, so this sees more files than the compiler reads. A name that leads
// nowhere is left for the compiler to judge.
#include "declared/text/includes.h"

#include "base/integers.h"
#include "base/lines.h"
#include "base/os.h"
#include "base/status.h"
#include "declared/text/plain_text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define BLANKS " \t\f\v"
#define NAME_CHARACTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// One of the kernel's own texts, or a file's.
typedef struct found_text {
    struct found_text *next;
    uint64_t identity;
    file_path directory; // Where its own includes are looked for first.
    char *plain;
} found_text;

typedef struct {
    FILE *out;
    found_text *first, **end;
    bool is_unsure; // The name of some file could not be told.
} survey;

// Takes the text, after a failure too.
static ndcl_status add_text(survey *all, char *text, uint64_t identity, const char *directory)
{
    found_text *added = text ? malloc(sizeof *added) : NULL;
    if (!added) {
        free(text);
        return OUT_OF_HOST_MEMORY();
    }
    make_plain(text);
    *added = (found_text){NULL, identity, os_path("%s", directory), text};
    *all->end = added;
    all->end = &added->next;
    return NDCL_OK;
}

// Links can put one file in two directories, and it may then include other files in each.
static ndcl_status visit_file(survey *all, file_path path)
{
    const file_path directory = os_absolute_path(os_parent_of(path.text).text);
    const file_path real = os_absolute_path(path.text);
    const uint64_t identity = XXH3_64bits_withSeed(
        real.text, strlen(real.text), XXH3_64bits(directory.text, strlen(directory.text)));
    for (const found_text *known = all->first; known; known = known->next) {
        if (known->identity == identity) return NDCL_OK;
    }

    blob file;
    const int error = os_read_file(path.text, &file);
    if (error == ENOMEM) return OUT_OF_HOST_MEMORY();
    if (error) return NDCL_OK;
    fprintf(all->out, "// Included: %016" PRIx64 "\n", XXH3_64bits(file.data, file.size));
    return add_text(all, file.data, identity, directory.text);
}

// Drivers take options such as -I from variables such as POCL_EXTRA_BUILD_FLAGS.
static ndcl_status visit_in_option_paths(survey *all, const char *name)
{
    for (const char *const *variable = os_environment(); *variable; variable++) {
        if (!os_name_matches(*variable, "*_BUILD_[FO]*=*")) continue;
        for (const char *at = *variable; (at = strstr(at, "-I"));) {
            at += 2 + strspn(at + 2, BLANKS);
            const char *ends = *at == '"' ? "\"" : BLANKS;
            at += *at == '"';
            TRY(visit_file(all, os_path("%.*s/%s", (int)strcspn(at, ends), at, name)));
        }
    }
    return NDCL_OK;
}

// The operand should be "name" or <name>.
static ndcl_status follow_literal(survey *all, const found_text *from, const char *operand)
{
    const char *closing = *operand == '<' ? ">\n" : "\"\n";
    const int length = *operand == '<' || *operand == '"' ? (int)strcspn(operand + 1, closing) : 0;
    if (!length || operand[1 + length] != *closing) {
        all->is_unsure = true;
        return NDCL_OK;
    }
    const file_path name = os_path("%.*s", length, operand + 1);
    if (os_is_absolute(name.text)) return visit_file(all, name);
    TRY(visit_file(all, os_path("%s/%s", from->directory.text, name.text)));
    TRY(visit_file(all, name));
    return visit_in_option_paths(all, name.text);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

// What follows the word that `word` begins with, or null if the text begins with another.
static const char *after_word(const char *text, const char *word)
{
    const size_t length = strspn(word, NAME_CHARACTERS);
    if (strspn(text, NAME_CHARACTERS) != length || strncmp(text, word, length) != 0) return NULL;
    return skip_blanks(text + length);
}

// What follows the "#", or "" if the line is no directive.
static const char *directive_of(const char *line)
{
    line = skip_blanks(line);
    if (*line == '#') return skip_blanks(line + 1);
    return strncmp(line, "%:", 2) == 0 ? skip_blanks(line + 2) : "";
}

// A macro stands for each of its definitions.
static ndcl_status follow_operand(survey *all, const found_text *from, const char *operand)
{
    if (!strspn(operand, NAME_CHARACTERS)) return follow_literal(all, from, operand);

    bool is_defined = false;
    for (const found_text *text = all->first; text; text = text->next) {
        for (const char *line = text->plain; *line; line = next_line(line)) {
            const char *macro = after_word(directive_of(line), "define");
            const char *value = macro ? after_word(macro, operand) : NULL;
            if (!value) continue;
            is_defined = true;
            TRY(follow_literal(all, from, value));
        }
    }
    all->is_unsure |= !is_defined;
    return NDCL_OK;
}

static ndcl_status follow_directive(survey *all, const found_text *from, const char *text)
{
    static const char *const readers[] = {"include", "include_next", "import", "embed"};
    static const char *const tests[] = {"__has_include", "__has_include_next", "__has_embed"};
    for (int i = 0; i < COUNT_OF(readers); i++) {
        const char *operand = after_word(text, readers[i]);
        if (operand) return follow_operand(all, from, operand);
    }

    // Headers define these tests for compilers that lack them.
    const char *macro = after_word(text, "define");
    for (text = macro ? after_word(macro, macro) : text; *text && *text != '\n'; text++) {
        for (int i = 0; i < COUNT_OF(tests) && *text == '_'; i++) {
            const char *rest = after_word(text, tests[i]);
            if (rest && *rest == '(') TRY(follow_operand(all, from, skip_blanks(rest + 1)));
        }
    }
    return NDCL_OK;
}

static ndcl_status follow_all(survey *all, const ndcl_kernel *kernel)
{
    for (kernel_part part = PART_PREAMBLE; part <= PART_IDENTITY; part++)
        TRY(add_text(all, strdup(kernel->texts.part[part]), 0, "."));

    // A file that one pass finds may define a macro that it has passed.
    for (found_text **end = NULL; end != all->end;) {
        end = all->end;
        all->is_unsure = false;
        for (const found_text *text = all->first; text; text = text->next) {
            for (const char *line = text->plain; *line; line = next_line(line))
                TRY(follow_directive(all, text, directive_of(line)));
        }
    }
    return NDCL_OK;
}

static double process_mark;

static void choose_process_mark(void)
{
    process_mark = os_date();
}

ndcl_status write_include_digests(FILE *out, const ndcl_kernel *kernel)
{
    if (!kernel->listing) return NDCL_OK;
    survey all = {out, NULL, &all.first, false};
    const ndcl_status status = follow_all(&all, kernel);
    for (found_text *text = all.first, *next; text; text = next) {
        next = text->next;
        free(text->plain);
        free(text);
    }
    if (all.is_unsure) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, choose_process_mark);
        fprintf(out, "// Included: unknown, as of %.0f\n", process_mark * 1e9);
    }
    return status;
}
