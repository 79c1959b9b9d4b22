// A file of cl/ opens with a list of the macros that it takes from C.
#include "declared/parsing/definition.h"
#include "declared/parsing/registry.h"
#include "program/embedded.h"
#include "program/family.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 512, MAX_MACROS = 512, NAME_BYTES = 64 };

static char macros[MAX_MACROS][NAME_BYTES];
static int macro_count;
static bool was_checked[MAX_FILES][MAX_MACROS];

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

// Whether the line has the word before `stop`.
static bool has_word(const char *at, const char *word, const char *stop)
{
    while (*at && *at != '\n' && !starts_with(at, stop)) {
        const size_t length = word_length(at);
        if (length == strlen(word) && starts_with(at, word)) return true;
        at += length ? length : 1;
    }
    return false;
}

// An entry of the list is indented, and two spaces part its names from their meaning.
static bool uses_unlisted(const char *text, const char *macro)
{
    for (; starts_with(text, "//"); text = next_line(text)) {
        if (starts_with(text, "//   ") && has_word(text + strlen("//   "), macro, "  "))
            return false;
    }
    for (; *text; text = next_line(text)) {
        if (has_word(text, macro, "//")) return true;
    }
    return false;
}

static int number_macro(const char *name)
{
    for (int macro = 0; macro < macro_count; macro++) {
        if (strcmp(macros[macro], name) == 0) return macro;
    }
    assert_true(macro_count < MAX_MACROS);
    snprintf(macros[macro_count], NAME_BYTES, "%s", name);
    return macro_count++;
}

static const embedded_file *find_file(const char *name)
{
    const embedded_file *file = embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file : NULL;
}

static void check_file(const embedded_file *file, const bool is_defined[MAX_MACROS])
{
    assert_true(file - embedded_files < MAX_FILES);
    bool *checked = was_checked[file - embedded_files];
    for (int macro = 0; macro < macro_count; macro++) {
        if (!is_defined[macro] || checked[macro]) continue;
        checked[macro] = true;
        if (uses_unlisted(file->text, macros[macro]))
            fail_case("cl/%s uses %s, and must list it", file->name, macros[macro]);
    }
}

// Whatever stands between the files was written by C. Hygiene's renamings do not count.
static void check_text(const char *text)
{
    bool is_defined[MAX_MACROS] = {false};
    while (*text) {
        char line[128], name[NAME_BYTES];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text);
        text = next_line(text);
        if (sscanf(line, "#define %63[A-Za-z0-9_]", name) == 1 && !strstr(line, " ndcl_our_"))
            is_defined[number_macro(name)] = true;
        const embedded_file *file =
            sscanf(line, "#line 1 \"%63[^\"]", name) == 1 ? find_file(name) : NULL;
        if (!file) continue;
        check_file(file, is_defined);
        text += strlen(file->text);
    }
}

static void check_program(signature id)
{
    const device_traits *const devices[] = {&paper_gpus[0].traits, &paper_cpu.traits};
    for (int device = 0; device < 2 && !id.family->library; device++) {
        char *text;
        expect_ok(id.family->assemble(id, devices[device], &text));
        check_text(text);
        free(text);
    }
}

static void check_users(const ndcl_kernel *kernel)
{
    signature id;
    assert_true(parse_signature(name_kernel(kernel).text, &id));
    check_program(id);
}

TEST(only_an_entry_of_the_opening_list_counts)
{
    assert_false(uses_unlisted("// Takes:\n//   GROUP, PACK  sizes\nint a[PACK];\n", "PACK"));
    assert_false(uses_unlisted("int a[PACK_BYTES]; // Not PACK.\n", "PACK"));
    assert_true(uses_unlisted("// Moves a PACK.\nint a[PACK];\n", "PACK"));
    assert_true(uses_unlisted("//   DEPTH  rows of PACK\nint a[PACK];\n", "PACK"));
    assert_true(uses_unlisted("int a[PACK];\n//   PACK  too late\n", "PACK"));
}

TEST(the_files_of_built_in_programs_list_their_macros)
{
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++)
        check_program(row.id);
    assert_true(macro_count > 0);
}

TEST(the_files_of_users_programs_list_their_macros)
{
    const ndcl_kernel_options checked = {.size = sizeof checked, .check_bounds = 1};
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "out c64 y, in c64 x[:]",
                              "y = complex_multiply(at(x, 0), at(x, 1));", &checked));
    check_users(kernel);
    expect_ok(
        ndcl_define_reduction(&kernel, "out f32 sum, in f32 x", "sum = x;", "a + b", "0", NULL));
    check_users(kernel);
    expect_ok(ndcl_define_search(&kernel, "out i64 first, in f32 x", "x > 0", NULL));
    check_users(kernel);
    expect_ok(ndcl_define_raw(&kernel, "out f32 y[:]", "at(y, 0) = 1;", NDCL_SHAPE(1), NULL));
    check_users(kernel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_entry_of_the_opening_list_counts),
        cmocka_unit_test(the_files_of_built_in_programs_list_their_macros),
        cmocka_unit_test(the_files_of_users_programs_list_their_macros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
