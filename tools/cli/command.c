#include "cli/command.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 16, OPERAND = 1, FIRST_LONG_OPTION = UCHAR_MAX + 1 };

static const command *current;

exit_status start_command(const command *chosen, int argc, char **argv)
{
    current = chosen;
    return chosen->run(argc, argv);
}

static void print_help(void)
{
    printf("Usage: ndcl %s %s\n\n%s.\n\n%s"
           "  --device DEVICE   an index from `ndcl devices`, gpu, cpu, rank, or part of a name\n"
           "  --cache-dir DIR   where compiled programs are kept\n",
           current->name, current->synopsis, current->summary,
           current->details ? current->details : "");
}

// The options in the forms that getopt_long takes.
typedef struct {
    int count;
    command_option options[MAX_OPTIONS];
    struct option long_forms[MAX_OPTIONS + 1];
    int letter_count;
    char letters[2 * MAX_OPTIONS + 3];
} option_table;

static void add_options(option_table *table, const command_option *options)
{
    for (const command_option *option = options; option && option->name; option++) {
        assert(table->count < MAX_OPTIONS);
        const int code = option->letter ? option->letter : FIRST_LONG_OPTION + table->count;
        table->long_forms[table->count] = (struct option){
            option->name, option->value ? required_argument : no_argument, NULL, code};
        table->options[table->count++] = *option;
        if (option->letter) table->letters[table->letter_count++] = option->letter;
        if (option->letter && option->value) table->letters[table->letter_count++] = ':';
    }
}

static exit_status take_option(const option_table *table, int code, const char *word)
{
    if (code == ':') return FAIL(WRONG_CALL, "%s needs a value", word);
    for (int i = 0; i < table->count; i++) {
        if (table->long_forms[i].val != code) continue;
        if (table->options[i].value) *table->options[i].value = optarg;
        if (table->options[i].flag) *table->options[i].flag = true;
        return SUCCEEDED;
    }
    return FAIL(WRONG_CALL, "unknown option %s; see `ndcl %s --help`", word, current->name);
}

exit_status parse_command_line(int argc, char **argv, const command_option *options,
                               command_line *line)
{
    *line = (command_line){.open.size = sizeof line->open};
    bool wants_help = false;
    // '-' yields operands in place, even under POSIXLY_CORRECT. ':' leaves the messages to us.
    option_table table = {.letters = "-:", .letter_count = 2};
    add_options(&table, options);
    add_options(&table, (const command_option[]){{"device", .value = &line->open.device},
                                                 {"cache-dir", .value = &line->open.cache_dir},
                                                 {"help", 'h', .flag = &wants_help},
                                                 {0}});

    // Operands gather at the front of argv, behind the point that getopt has reached.
    int count = 0;
    optind = 0;
    for (int next = 1;; next = optind) {
        const int code = getopt_long(argc, argv, table.letters, table.long_forms, NULL);
        if (code == -1) break;
        if (code == OPERAND)
            argv[++count] = optarg;
        else
            TRY(take_option(&table, code, argv[next]));
    }
    while (optind < argc)
        argv[++count] = argv[optind++];

    if (wants_help) {
        print_help();
        exit(SUCCEEDED);
    }
    line->count = count - 1;
    line->operands = argv + 2;
    return SUCCEEDED;
}

void print_error(const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    for (char *c = message; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
    fprintf(stderr, "ndcl%s%s: %s\n", current ? " " : "", current ? current->name : "", message);
}

// The bytes in the UTF-8 character that begins here, or 0 if none does.
static size_t character_length(const unsigned char *c)
{
    if (*c < 0x80) return 1;
    if (*c < 0xc2 || *c > 0xf4) return 0;
    // Overlong forms, surrogates, and what lies past U+10FFFF.
    if ((*c == 0xe0 && c[1] < 0xa0) || (*c == 0xf0 && c[1] < 0x90) || (*c == 0xed && c[1] > 0x9f) ||
        (*c == 0xf4 && c[1] > 0x8f))
        return 0;
    const size_t length = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((c[i] & 0xc0) != 0x80) return 0;
    return length;
}

void print_json_number(FILE *file, const char *key, double value)
{
    if (isfinite(value))
        fprintf(file, ", \"%s\": %.6g", key, value);
    else
        fprintf(file, ", \"%s\": null", key);
}

void print_json_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const size_t length = character_length(c);
        if (*c == '"' || *c == '\\')
            fprintf(file, "\\%c", *c);
        else if (*c < ' ' || !length)
            fprintf(file, "\\u%04x", *c);
        else
            fwrite(c, 1, length, file);
        c += length ? length : 1;
    }
    fputc('"', file);
}

char *copy_text(char *to, const char *text)
{
    const size_t length = strlen(text);
    return (char *)memcpy(to, text, length + 1) + length;
}
