#include "program/parameter_copies.h"

#include "program/text.h"

#include <stdlib.h>
#include <string.h>

// That driver also misplaces 8-byte values unless a work-item's private memory ends on such a
// boundary, so an array of them comes last. No launch has an offset along axis 1, but the compiler
// cannot know that, and must keep the array.
const char private_padding[] = "volatile local long ndcl_sink;\n"
                               "long ndcl_last[8];\n"
                               "if (get_global_offset(1)) {\n"
                               "    ndcl_last[get_global_offset(1)] = ndcl_sink;\n"
                               "    ndcl_sink = ndcl_last[get_global_offset(2)];\n"
                               "}\n";

// A kernel's structs go by these names in cl/. Only a declared kernel has the second.
static const char *const structs[] = {"p", "given"};

static void write_span(FILE *out, const char *start, const char *end)
{
    fwrite(start, 1, (size_t)(end - start), out);
}

// The files of cl/ are formatted alike: only a function's own braces begin a line. Returns where
// the kernel's body ends.
static const char *write_with_copies(FILE *out, const char *head, int count)
{
    const char *body = strstr(head, "\n{\n") + strlen("\n{\n"), *end = strstr(body, "\n}") + 1;
    for (int i = 0; i < count; i++)
        fprintf(out, "\n#define %s ndcl_passed%d", structs[i], i);
    write_span(out, head, body);
    for (int i = 0; i < count; i++)
        fprintf(out, "#undef %s\n__typeof__(ndcl_passed%d) %s = ndcl_passed%d;\n", structs[i], i,
                structs[i], i);
    write_span(out, body, end);
    fputs(private_padding, out);
    return end;
}

static void write_program(FILE *out, const char *text)
{
    // Our macros are withdrawn before a user's text begins.
    const char *users_text = strstr(text, "#undef KERNEL_OF\n");
    const int count = strstr(text, "argument_block given") ? 2 : 1;
    for (const char *head; (head = strstr(text, "\nKERNEL_OF("));) {
        if (users_text && head > users_text) break;
        write_span(out, text, head);
        text = write_with_copies(out, head, count);
    }
    fputs(text, out);
}

ndcl_status add_parameter_copies(char **text)
{
    char *plain = *text;
    *text = NULL;
    text_buffer buffer;
    ndcl_status status = begin_text(&buffer);
    if (!status) {
        write_program(buffer.out, plain);
        status = end_text(&buffer, text);
    }
    free(plain);
    return status;
}
