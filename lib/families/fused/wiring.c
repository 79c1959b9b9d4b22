#include "families/fused/wiring.h"

#include "declared/text/user_text.h"
#include "families/elementwise/maps.h"
#include "families/fused/listing.h"

typedef struct {
    FILE *out;
    const kernel_declaration *declared; // The fused kernel's.
    const chain *all;
    bool has_cast[LAST_TYPE + 1][LAST_TYPE + 1];
} wiring;

static const char *stored_name(int type)
{
    return describe_type(type)->stored;
}

static void declare_cast(wiring *text, int from, int to)
{
    if (from == to || text->has_cast[from][to]) return;
    text->has_cast[from][to] = true;
    char name[32];
    snprintf(name, sizeof name, "ndcl_%s_to_%s", describe_type(from)->name,
             describe_type(to)->name);
    write_conversion(text->out, name, from, to);
}

// Leaves a parenthesis open.
static void begin_cast(const wiring *text, int from, int to)
{
    if (from != to)
        fprintf(text->out, "ndcl_%s_to_%s", describe_type(from)->name, describe_type(to)->name);
    fputc('(', text->out);
}

static void declare_parameter(wiring *text, int number, int n)
{
    const statement *line = statement_at(text->all, number);
    const int type = type_at(&line->program, n), own = line->inputs[n].parameter;
    declare_cast(text, type, computed_type(type));
    declare_cast(text, computed_type(type), type);
    if (!parameter_at(&line->program, n)->whole_axes) {
        fprintf(text->out, "typedef %s ndcl_type_%d_%d;\n", seen_type_name(type), number, n);
        return;
    }
    fprintf(text->out, "typedef ndcl_type%d ndcl_type_%d_%d;\n", own, number, n);
    fprintf(text->out,
            "ndcl_inline %s ndcl_element_%d_%d(const ndcl_type%d *array, ndcl_index offset)\n"
            "{\n    return ndcl_element%d(array, offset);\n}\n",
            seen_type_name(type), number, n, own, own);
}

static const char *returned_type(const signature *callee)
{
    if (!is_reducing(callee)) return "void";
    return callee->family == &search_family ? "bool" : "ndcl_type0";
}

static void declare_statement(wiring *text, int number)
{
    const signature *callee = &statement_at(text->all, number)->program;
    if (!callee->kernel) {
        if (!is_reducing(callee)) declare_cast(text, callee->type, callee->target);
        return;
    }
    fprintf(text->out, "\n// Statement %d is %s.\n", number, name_signature(*callee).text);
    for (int n = 0; n < count_parameters(callee); n++)
        declare_parameter(text, number, n);
    fputs("typedef struct {\n", text->out);
    for (int n = 0; n < count_parameters(callee); n++)
        fprintf(text->out, "    ndcl_type_%d_%d ndcl_%d;\n", number, n, n);
    fprintf(text->out, "} ndcl_values_%d;\n", number);
    fprintf(text->out, "ndcl_inline %s ndcl_statement_%d(ndcl_values_%d *ndcl_in);\n",
            returned_type(callee), number, number);
}

// A program that types share takes the same bits for its own.
static void write_bits(const wiring *text, chain_value value, int type)
{
    fprintf(text->out, "as_%s(%s)", stored_name(type), name_value(value).text);
}

static void write_input(const wiring *text, chain_value value, int type)
{
    if (!value.statement && !is_plain(&text->declared->parameters[value.parameter])) {
        fputs(name_value(value).text, text->out);
        return;
    }
    begin_cast(text, type, computed_type(type));
    write_bits(text, value, type);
    fputc(')', text->out);
}

static bool is_builtin(const signature *callee, int function)
{
    return callee->kernel == builtin_signature(function, NDCL_F32).kernel;
}

static bool only_scales(const signature *callee)
{
    return (is_builtin(callee, NDCL_MULTIPLY) || is_builtin(callee, NDCL_SQUARE) ||
            is_builtin(callee, NDCL_DIVIDE)) &&
           is_among(type_at(callee, 0), FLOATS);
}

// A compiler may merge a product with a later sum, and round once where two calls round twice.
static bool may_be_merged(const chain *all, chain_value value)
{
    const signature *maker = &statement_at(all, value.statement)->program;
    if (is_builtin(maker, NDCL_ADD) || is_builtin(maker, NDCL_SUBTRACT)) return false;
    for (int number = value.statement + 1; number <= all->statement_count; number++) {
        const statement *reader = statement_at(all, number);
        for (int n = 0; n < count_parameters(&reader->program); n++) {
            if (reader->inputs[n].statement == value.statement && !only_scales(&reader->program))
                return true;
        }
    }
    return false;
}

// It cannot once the bits are mixed with a zero that it does not know.
static void write_fence(const wiring *text, chain_value value, int type)
{
    int zero = 0;
    while (is_written(&text->declared->parameters[zero]))
        zero++;
    const char *word = stored_name(serving_type(BY_WIDTH, real_part_type(type)));
    const value_name name = name_value(value);
    const char *pair = is_among(type, COMPLEXES) ? "2" : "";
    fprintf(text->out, "    %s = as_%s((%s%s)(as_%s%s(%s) ^ (%s)a%d));\n", name.text,
            stored_name(type), word, pair, word, pair, name.text, word, zero);
}

static void write_results(const wiring *text, int number)
{
    const signature *callee = &statement_at(text->all, number)->program;
    for (int n = 0; n < count_parameters(callee); n++) {
        if (!is_written(parameter_at(callee, n))) continue;
        const chain_value value = {(uint8_t)number, (uint8_t)n};
        const int type = type_at(callee, n);
        fprintf(text->out, "    %s %s = ", stored_name(type), name_value(value).text);
        begin_cast(text, computed_type(type), type);
        fprintf(text->out, "s%d.ndcl_%d);\n", number, n);
        if (is_inexact(type) && may_be_merged(text->all, value)) write_fence(text, value, type);
    }
}

static void write_declared(const wiring *text, int number)
{
    const statement *line = statement_at(text->all, number);
    fprintf(text->out, "    ndcl_values_%d s%d;\n", number, number);
    for (int n = 0; n < count_parameters(&line->program); n++) {
        fprintf(text->out, "    s%d.ndcl_%d = ", number, n);
        if (parameter_at(&line->program, n)->role == ROLE_OUT)
            fputc('0', text->out);
        else
            write_input(text, line->inputs[n], type_at(&line->program, n));
        fputs(";\n", text->out);
    }
    fprintf(text->out, "    %sndcl_statement_%d(&s%d);\n",
            is_reducing(&line->program) ? "return " : "", number, number);
    if (!is_reducing(&line->program)) write_results(text, number);
}

static void write_statement(const wiring *text, int number)
{
    const statement *line = statement_at(text->all, number);
    const signature *callee = &line->program;
    fprintf(text->out, "\n    // %s\n", name_signature(*callee).text);
    if (callee->kernel) {
        write_declared(text, number);
        return;
    }
    if (is_reducing(callee)) {
        fputs("    return (", text->out);
    } else {
        fprintf(text->out, "    const %s v%d = ", stored_name(callee->target), number);
        begin_cast(text, callee->type, callee->target);
    }
    write_bits(text, line->inputs[1], callee->type);
    fputs(");\n", text->out);
}

static void write_heading(const wiring *text, signature id)
{
    if (!reduces(id.kernel)) {
        fputs("\nndcl_inline void ndcl_body", text->out);
    } else {
        const signature last = last_program(text->all);
        fprintf(text->out, "\nndcl_inline %s ndcl_compute",
                last.kernel ? returned_type(&last) : stored_name(last.type));
    }
    fputs("(ndcl_values *ndcl_in)\n{\n", text->out);
}

void write_wiring(FILE *out, signature id)
{
    wiring text = {out, &id.kernel->declared, id.kernel->chain, {{0}}};
    for (int number = 1; number <= text.all->statement_count; number++)
        declare_statement(&text, number);

    write_heading(&text, id);
    for (int n = 0; n < text.declared->count; n++) {
        if (!is_written(&text.declared->parameters[n]))
            fprintf(out, "    const ndcl_type%d a%d = ndcl_in->ndcl_%d;\n", n, n, n);
    }
    for (int number = 1; number <= text.all->statement_count; number++)
        write_statement(&text, number);
    for (int n = 0; !reduces(id.kernel) && is_written(&text.declared->parameters[n]); n++) {
        fprintf(out, "    ndcl_in->ndcl_%d = ", n);
        write_bits(&text, text.all->parameters[n].source, parameter_type(id, n));
        fputs(";\n", out);
    }
    fputs("}\n", out);
}
