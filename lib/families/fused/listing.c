#include "families/fused/listing.h"

#include "base/lines.h"
#include "base/status.h"
#include "declared/parsing/registry.h"
#include "families/table.h"
#include "program/text.h"

#include <stdatomic.h>
#include <stdlib.h>

value_name name_value(chain_value value)
{
    value_name name;
    if (!value.statement)
        snprintf(name.text, sizeof name.text, "a%d", value.parameter);
    else if (!value.parameter)
        snprintf(name.text, sizeof name.text, "v%d", value.statement);
    else
        snprintf(name.text, sizeof name.text, "v%d_%d", value.statement, value.parameter);
    return name;
}

static void write_parameter(FILE *out, const chain_parameter *declared, int n)
{
    static const char *const roles[] = {[ROLE_SCALAR] = "", [ROLE_IN] = "in ", [ROLE_OUT] = "out "};
    if (declared->role != ROLE_INDEX)
        fprintf(out, "%s%s a%d", roles[declared->role], describe_type(declared->type)->name, n);
    else if (declared->index_axis == FLAT_INDEX)
        fprintf(out, "index a%d", n);
    else
        fprintf(out, "index[%d] a%d", declared->index_axis, n);
    if (!declared->whole_axes) return;

    fputs(declared->whole_axes_trail ? "[..., :" : "[:", out);
    for (int axis = 1; axis < declared->whole_axes; axis++)
        fputs(", :", out);
    fputs(declared->is_mapped && !declared->whole_axes_trail ? ", ...]" : "]", out);
}

static void write_statement(FILE *out, const statement *line, int number)
{
    fprintf(out, "v%d = %s(", number, name_signature(line->program).text);
    for (int n = 0, listed = 0; n < count_parameters(&line->program); n++) {
        if (parameter_at(&line->program, n)->role == ROLE_OUT) continue;
        fprintf(out, "%s%s", listed++ ? ", " : "", name_value(line->inputs[n]).text);
    }
    fputs(")\n", out);
}

// The declaration is the first line.
static void write_texts(FILE *out, const chain *all)
{
    for (int n = 0; n < all->parameter_count; n++) {
        fputs(n ? ", " : "chain(", out);
        write_parameter(out, &all->parameters[n], n);
    }
    fputs(")\n", out);
    for (int number = 1; number <= all->statement_count; number++)
        write_statement(out, statement_at(all, number), number);
    for (int n = 0; all->parameters[n].role == ROLE_OUT; n++)
        fprintf(out, "a%d = %s\n", n, name_value(all->parameters[n].source).text);
}

static bool ends_in_reduction(const chain *all)
{
    return all->statement_count && is_reducing(&statement_at(all, all->statement_count)->program);
}

ndcl_status create_fused_kernel(const chain *all, ndcl_kernel **created)
{
    text_buffer buffer;
    char *declaration;
    TRY(begin_text(&buffer));
    write_texts(buffer.out, all);
    TRY(end_text(&buffer, &declaration));
    char *body = strchr(declaration, '\n');
    *body++ = '\0';

    const kernel_texts texts = {ends_in_reduction(all) ? &fused_reduce_family : &fused_family,
                                {[PART_DECLARATION] = declaration, [PART_BODY] = body},
                                NULL};
    const ndcl_status status = create_kernel(&texts, created);
    free(declaration);
    if (!status) (*created)->chain = all;
    return status;
}

// ---- Reading
// -------------------------------------------------------------------------------------

typedef struct {
    const kernel_declaration *declared;
    chain *all;
    const char *at;
} reader;

static bool take_text(reader *in, const char *expected)
{
    const bool matches = strncmp(in->at, expected, strlen(expected)) == 0;
    if (matches) in->at += strlen(expected);
    return matches;
}

static bool take_name(reader *in, chain_value value)
{
    const value_name name = name_value(value);
    return strcspn(in->at, ",) \n") == strlen(name.text) && take_text(in, name.text);
}

// Any input of the kernel, or result of a statement so far.
static bool take_value(reader *in, chain_value *value)
{
    for (int number = 0; number <= in->all->statement_count; number++) {
        const signature *id = number ? &statement_at(in->all, number)->program : NULL;
        for (int n = 0; n < (number ? count_parameters(id) : in->declared->count); n++) {
            const bool has_value = number ? is_written(parameter_at(id, n))
                                          : !is_written(&in->declared->parameters[n]);
            *value = (chain_value){(uint8_t)number, (uint8_t)n};
            if (has_value && take_name(in, *value)) return true;
        }
    }
    return false;
}

static bool take_program(reader *in, signature *id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(in->at, "(\n"), in->at);
    if (!take_text(in, name.text) || !parse_signature(name.text, id) || id->wide) return false;
    if (!id->kernel)
        return id->family == &reduce_family || (id->family == &copy_family && !only_moves(id));
    return id->family->users && !is_fused(id->kernel) && can_be_fused(id->kernel);
}

static bool take_statement(reader *in)
{
    statement *line = &in->all->statements[in->all->statement_count];
    if (in->all->statement_count == MAX_STATEMENTS || ends_in_reduction(in->all) ||
        !take_name(in, (chain_value){(uint8_t)(in->all->statement_count + 1), 0}) ||
        !take_text(in, " = ") || !take_program(in, &line->program) || !take_text(in, "("))
        return false;
    for (int n = 0, listed = 0; n < count_parameters(&line->program); n++) {
        if (parameter_at(&line->program, n)->role == ROLE_OUT) continue;
        if ((listed++ && !take_text(in, ", ")) || !take_value(in, &line->inputs[n])) return false;
    }
    in->all->statement_count++;
    return take_text(in, ")\n");
}

static bool take_body(reader *in)
{
    while (*in->at == 'v') {
        if (!take_statement(in)) return false;
    }
    int n = 0;
    for (; n < in->declared->count && is_written(&in->declared->parameters[n]); n++) {
        if ((n && !take_text(in, "\n")) || !take_name(in, (chain_value){0, (uint8_t)n}) ||
            !take_text(in, " = ") || !take_value(in, &in->all->parameters[n].source))
            return false;
    }
    return !*in->at && n < in->declared->count;
}

ndcl_status link_fused_kernel(const ndcl_kernel *kernel)
{
    if (kernel->chain) return NDCL_OK;
    const char *body = kernel->texts.part[PART_BODY];
    reader in = {&kernel->declared, calloc(1, sizeof(chain)), body};
    if (!in.all) return OUT_OF_HOST_MEMORY();
    if (!take_body(&in) || ends_in_reduction(in.all) != reduces(kernel)) {
        free(in.all);
        while (*next_line(body) && next_line(body) <= in.at)
            body = next_line(body);
        return FAIL(NDCL_ERROR_FILE,
                    "the line \"%.*s\" is malformed, or names a kernel that the manifest lacks",
                    (int)strcspn(body, "\n"), body);
    }
    // The registry's kernels are constant but for this. Another thread may have been quicker.
    if (!atomic_compare_exchange_strong(&((ndcl_kernel *)kernel)->chain, &(const chain *){0},
                                        in.all))
        free(in.all);
    return NDCL_OK;
}
