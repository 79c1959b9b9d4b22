#include "families/fused/text.h"

#include "base/status.h"
#include "declared/text/hygiene.h"
#include "declared/text/includes.h"
#include "declared/text/user_text.h"
#include "families/elementwise/maps.h"
#include "families/fused/wiring.h"

#include <stdlib.h>
#include <string.h>

// The statement's functions are written as for its own program, while macros give them other names.
static void write_renamed(FILE *out, const chain *all, int number, const device_traits *traits)
{
    const signature callee = statement_at(all, number)->program;
    const char *function = reduces(callee.kernel) ? "ndcl_compute" : "ndcl_body";
    fprintf(out, "\n#define %s ndcl_statement_%d\n", function, number);
    fprintf(out, "#define ndcl_values ndcl_values_%d\n", number);
    for (int n = 0; n < count_parameters(&callee); n++) {
        fprintf(out, "#define ndcl_type%d ndcl_type_%d_%d\n", n, number, n);
        if (parameter_at(&callee, n)->whole_axes)
            fprintf(out, "#define ndcl_element%d ndcl_element_%d_%d\n", n, number, n);
    }
    write_accessors(out, callee.kernel);
    rules_of(callee.kernel)->write_functions(out, callee, traits);
    fprintf(out, "#undef %s\n#undef ndcl_values\n", function);
    for (int n = 0; n < count_parameters(&callee); n++) {
        fprintf(out, "#undef ndcl_type%d\n", n);
        if (parameter_at(&callee, n)->whole_axes) fprintf(out, "#undef ndcl_element%d\n", n);
    }
}

// `tag` sets it apart from other statements' types of that name.
static void begin_generic(FILE *out, const char *name, int type, int tag)
{
    fprintf(out, "#define %s ndcl_%s_%d\n#define %s_real ndcl_%s_real_%d\n", name, name, tag, name,
            name, tag);
    write_generic(out, name, type);
}

// The type that a built-in map computes in. NDCL_NO_TYPE for any other statement.
static int builtin_type(const chain *all, int number)
{
    const signature *callee = &statement_at(all, number)->program;
    if (!callee->kernel || callee->kernel->listing) return NDCL_NO_TYPE;
    const int generics = callee->kernel->declared.generic_count;
    return generics ? callee->bound[generics - 1] : type_at(callee, 1);
}

// The built-in functions are written for one type, so each type has its own copy of them.
static void write_builtins(FILE *out, signature id, int type, const device_traits *traits)
{
    write_common(out, id.wide, traits);
    if (traits->shape == SHAPE_CPU) write_files(out, "common/cpu.cl");
    begin_generic(out, "T", type, MAX_STATEMENTS + type);
    write_files(out, FUNCTION_FILES);
    for (int number = 1; number <= id.kernel->chain->statement_count; number++) {
        if (builtin_type(id.kernel->chain, number) == type)
            write_renamed(out, id.kernel->chain, number, traits);
    }
}

// With a type, its built-in statements. With none, the kernels and the wiring.
static ndcl_status write_ours(FILE *out, signature id, int type, const device_traits *traits)
{
    text_buffer buffer;
    char *ours;
    TRY(begin_text(&buffer));
    if (type) {
        write_builtins(buffer.out, id, type, traits);
    } else {
        rules_of(id.kernel)->write_skeleton(buffer.out, id, traits);
        write_wiring(buffer.out, id);
    }
    TRY(end_text(&buffer, &ours));
    write_hidden(out, ours, type ? describe_type(type)->name : "our");
    free(ours);
    return NDCL_OK;
}

static bool has_program(const chain *all, int number, const signature *callee)
{
    return memcmp(&statement_at(all, number)->program, callee, sizeof *callee) == 0;
}

// All the statements of one program, if `first` is the first of them.
static ndcl_status write_users(FILE *out, const chain *all, int first, const device_traits *traits)
{
    const signature *callee = &statement_at(all, first)->program;
    const kernel_declaration *declared = &callee->kernel->declared;
    for (int number = 1; number < first; number++) {
        if (has_program(all, number, callee)) return NDCL_OK;
    }
    for (int generic = 0; generic < declared->generic_count; generic++)
        begin_generic(out, declared->generics[generic].text, callee->bound[generic], first);
    write_part(out, callee->kernel, PART_PREAMBLE);
    for (int number = first; number <= all->statement_count; number++) {
        if (has_program(all, number, callee)) write_renamed(out, all, number, traits);
    }
    for (int generic = 0; generic < declared->generic_count; generic++) {
        const char *name = declared->generics[generic].text;
        fprintf(out, "#undef %s\n#undef %s_real\n", name, name);
    }
    return write_include_digests(out, callee->kernel);
}

static ndcl_status write_chain(FILE *out, signature id, const device_traits *traits)
{
    const chain *all = id.kernel->chain;
    bool is_builtin_type[LAST_TYPE + 1] = {0}, needs_complex = false;
    for (int number = 1; number <= all->statement_count; number++) {
        const signature callee = statement_at(all, number)->program;
        is_builtin_type[builtin_type(all, number)] = true;
        needs_complex |= callee.kernel && may_use_complex(callee);
    }
    if (traits->has_fp64) fputs("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", out);
    TRY(write_ours(out, id, NDCL_NO_TYPE, traits));
    if (needs_complex) write_complex_helpers(out, traits);
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        if (is_builtin_type[type]) TRY(write_ours(out, id, type, traits));
    }
    // Text that defines names of its own comes last, where no other can see them.
    for (int defines = false; defines <= true; defines++) {
        for (int number = 1; number <= all->statement_count; number++) {
            const signature *callee = &statement_at(all, number)->program;
            if (listing_of(*callee) && defines_names(callee) == defines)
                TRY(write_users(out, all, number, traits));
        }
    }
    return NDCL_OK;
}

ndcl_status assemble_chain(signature id, const device_traits *traits, char **text)
{
    text_buffer buffer;
    TRY(begin_text(&buffer));
    const ndcl_status status = write_chain(buffer.out, id, traits);
    TRY(end_text(&buffer, text));
    if (status) {
        free(*text);
        *text = NULL;
    }
    return status;
}
