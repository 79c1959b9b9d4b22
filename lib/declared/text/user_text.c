#include "declared/text/user_text.h"

#include "base/integers.h"
#include "base/status.h"
#include "base/types.h"
#include "declared/text/hygiene.h"
#include "declared/text/includes.h"

#include <stdlib.h>
#include <string.h>

kernel_spec specify_kernel(signature id, const char *name, int kernel, const device_traits *traits)
{
    const bool on_cpu = traits->shape == SHAPE_CPU;
    return (kernel_spec){
        .name = name,
        .buffers = id.kernel->buffers,
        .parameter_bytes = parameter_bytes_of(id.kernel),
        .argument_bytes = (size_t)id.kernel->words * sizeof(uint64_t),
        .group_size = on_cpu ? 1 : (size_t)size_kernel(id, kernel, traits).group,
        .small_grid = on_cpu,
    };
}

const char *seen_type_name(int type)
{
    return type == NDCL_BOOL ? "bool" : describe_type(computed_type(type))->stored;
}

static void define_parameter(FILE *out, signature id, int n)
{
    const parameter *declared = &id.kernel->declared.parameters[n];
    const argument_place *place = &id.kernel->places[n];
    const int type = launched_type(id, n);
    fprintf(out, "\n// For parameter %d, %s:\n", n, declared->name.text);
    define_number(out, "NUMBER", n);
    define_text(out, "STORED", describe_type(type)->stored);
    define_text(out, "SEEN", seen_type_name(type));
    define_number(out, "STORED_BYTES", describe_type(type)->width);
    define_number(out, "IS_PLAIN", is_plain(declared));
    define_number(out, "IS_MAPPED", declared->is_mapped);
    define_number(out, "IS_READ", declared->role != ROLE_OUT);
    define_number(out, "IS_WRITTEN", is_written(declared));
    define_number(out, "WHOLE_AXES", declared->whole_axes);
    define_number(out, "MAY_BE_PROMOTED", may_be_promoted(id, n));
    define_number(out, "WORD", place->word);
    define_number(out, "FIRST_CARRIED", place->first_carried);
    define_number(out, "CARRIED_WORDS", place->carried_words);
    define_number(out, "BUFFER", place->buffer);
    define_number(out, "COLUMN", place->column);
}

void write_for_each_parameter(FILE *out, signature id, int pack, const char *files)
{
    for (int n = 0; n < id.kernel->declared.count; n++) {
        define_parameter(out, id, n);
        define_number(
            out, "PACK_BYTES",
            (int)smaller((int64_t)pack * describe_type(launched_type(id, n))->width, VECTOR_BYTES));
        write_files(out, files);
    }
}

static void define_list(FILE *out, const char *name, int count)
{
    fprintf(out, "#define %s(DO)", name);
    for (int n = 0; n < count; n++)
        fprintf(out, " DO(%d)", n);
    fputc('\n', out);
}

// A fused kernel declares its scalars, so it is never given one in place of an array.
static int find_carriers(const ndcl_kernel *kernel)
{
    int carriers = 0;
    for (int n = 0; n < kernel->declared.count; n++)
        carriers |= (!is_fused(kernel) || !is_plain(&kernel->declared.parameters[n])) << n;
    return carriers;
}

void write_arguments(FILE *out, signature id)
{
    define_number(out, "CARRIERS", find_carriers(id.kernel));
    define_number(out, "WORDS", id.kernel->words);
    define_number(out, "BUFFERS", id.kernel->buffers);
    define_list(out, "EACH_PARAMETER", id.kernel->declared.count);
    define_list(out, "EACH_BUFFER", id.kernel->buffers);
    define_number(out, "CHECKS_BOUNDS", id.kernel->checks_bounds);
    write_files(out, "declared/arguments.cl");
    if (id.kernel->checks_bounds) write_files(out, "declared/parameters.h declared/bounds.cl");

    for (int n = 0; n < id.kernel->declared.count; n++) {
        const int type = launched_type(id, n);
        define_parameter(out, id, n);
        write_conversion(out, "OWN(widen)", type, computed_type(type));
        write_conversion(out, "OWN(narrow)", computed_type(type), type);
        write_files(out, "declared/argument.cl");
    }
    write_files(out, "declared/values.cl");
}

void write_generic(FILE *out, const char *name, int type)
{
    static const char *const classes[] = {
        [CLASS_BOOL] = "BOOL",   [CLASS_UNSIGNED] = "UNSIGNED", [CLASS_SIGNED] = "SIGNED",
        [CLASS_FLOAT] = "FLOAT", [CLASS_COMPLEX] = "COMPLEX",
    };
    const type_info *info = describe_type(type);
    fprintf(out, "typedef %s %s;\n", seen_type_name(type), name);
    fprintf(out, "typedef %s %s_real;\n", seen_type_name(real_part_type(type)), name);
    fprintf(out, "#undef %s_BITS\n#define %s_BITS %d\n", name, name, 8 * info->width);
    fprintf(out, "#undef %s_LOWEST\n#define %s_LOWEST (%s)\n", name, name, info->lowest);
    fprintf(out, "#undef %s_HIGHEST\n#define %s_HIGHEST (%s)\n", name, name, info->highest);
    for (type_class class = CLASS_BOOL; class <= CLASS_COMPLEX; class ++)
        fprintf(out, "#undef %s_IS_%s\n#define %s_IS_%s %d\n", name, classes[class], name,
                classes[class], info->class == class);
}

// OpenCL C has no variadic macros, so each rank has its own: at, at2, at3 and so on. With the wrong
// one, the compiler misses a name such as a_with_2_axes.
static void write_at(FILE *out, int rank)
{
    fprintf(out, rank == 1 ? "#define at(array" : "#define at%d(array", rank);
    for (int axis = 0; axis < rank; axis++)
        fprintf(out, ", i%d", axis);
    fprintf(out, ") array##_with_%d_%s(0", rank, rank == 1 ? "axis" : "axes");
    for (int axis = 0; axis < rank; axis++)
        fprintf(out, " + ndcl_step(array, %d, i%d)", axis, axis);
    fputs(")\n", out);
}

void write_accessors(FILE *out, const ndcl_kernel *kernel)
{
    enum { USUAL_RANK = 4 };
    const kernel_declaration *declared = &kernel->declared;
    int highest = 0;
    for (int n = 0; n < declared->count; n++) {
        const parameter *array = &declared->parameters[n];
        const int rank = array->whole_axes;
        if (rank == 0) continue;
        if (rank > highest) highest = rank;
        char name[MAX_NAME + 24];
        snprintf(name, sizeof name, "%s_with_%d_%s", array->name.text, rank,
                 rank == 1 ? "axis" : "axes");
        fprintf(out, "#undef %s\n#define %s(offset) ndcl_%s(%s, %d, offset)\n", name, name,
                is_written(array) ? "place" : "value", array->name.text, n);
    }
    if (highest == 0) return;
    write_files(out, kernel->checks_bounds ? "declared/accessors.cl declared/accessors_checked.cl"
                                           : "declared/accessors.cl");
    for (int rank = 1; rank <= highest || rank <= USUAL_RANK; rank++)
        write_at(out, rank);
}

// The blank line ends a macro that the user's last line may continue.
void write_part(FILE *out, const ndcl_kernel *kernel, kernel_part part)
{
    const char *text = kernel->texts.part[part];
    fprintf(out, "#line 1 \"%s\"\n%s\n\n", part_names[part], text ? text : "");
}

void write_names(FILE *out, const ndcl_kernel *kernel, int first)
{
    for (int n = first; n < kernel->declared.count; n++) {
        const parameter *named = &kernel->declared.parameters[n];
        fprintf(out, "#line %d \"parameter\"\n%sndcl_type%d %s = ndcl_in->ndcl_%d;\n", n + 1,
                is_plain(named) && is_written(named) ? "" : "const ", n, named->name.text, n);
    }
}

void write_statements(FILE *out, signature id, kernel_part part)
{
    const kernel_declaration *declared = &id.kernel->declared;
    write_names(out, id.kernel, 0);
    fputs("#define return goto ndcl_done\n{\n", out);
    write_part(out, id.kernel, part);
    fputs("}\n#undef return\nndcl_done:;\n", out);
    for (int n = 0; n < declared->count; n++) {
        const parameter *named = &declared->parameters[n];
        if (is_plain(named) && is_written(named))
            fprintf(out, "ndcl_in->ndcl_%d = %s;\n", n, named->name.text);
    }
}

// Complex helpers cost time to compile, so only a kernel that may call them gets them.
bool may_use_complex(signature id)
{
    for (kernel_part part = PART_PREAMBLE; part < PART_COUNT; part++) {
        const char *text = id.kernel->texts.part[part];
        if (text && strstr(text, "complex_")) return true;
    }
    for (int generic = 0; id.kernel->texts.files && generic < MAX_GENERICS; generic++) {
        if (describe_type(id.bound[generic])->class == CLASS_COMPLEX) return true;
    }
    return false;
}

void write_complex_helpers(FILE *out, const device_traits *traits)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        const type_info *info = describe_type(type);
        if (info->class != CLASS_COMPLEX || (info->needs_fp64 && !traits->has_fp64)) continue;
        define_text(out, "COMPLEX", info->stored);
        define_text(out, "REAL", info->real);
        write_files(out, "declared/complex.cl");
    }
}

static void write_user_scope(FILE *out, signature id)
{
    const ndcl_kernel *kernel = id.kernel;
    for (int generic = 0; generic < kernel->declared.generic_count; generic++)
        write_generic(out, kernel->declared.generics[generic].text, id.bound[generic]);
    write_accessors(out, kernel);
    if (kernel->texts.files) write_files(out, kernel->texts.files);
    write_part(out, kernel, PART_PREAMBLE);
}

static ndcl_status end_with_includes(text_buffer *buffer, const ndcl_kernel *kernel, char **text)
{
    const ndcl_status status = write_include_digests(buffer->out, kernel);
    TRY(end_text(buffer, text));
    if (status) {
        free(*text);
        *text = NULL;
    }
    return status;
}

ndcl_status assemble_kernel(signature id, const device_traits *traits, char **text)
{
    text_buffer buffer;
    char *ours;
    TRY(begin_text(&buffer));
    rules_of(id.kernel)->write_skeleton(buffer.out, id, traits);
    TRY(end_text(&buffer, &ours));

    ndcl_status status = begin_text(&buffer);
    if (!status) {
        if (traits->has_fp64) fputs("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", buffer.out);
        // A built-in kernel's files share our vocabulary.
        if (id.kernel->texts.files)
            fputs(ours, buffer.out);
        else
            write_hidden(buffer.out, ours, "our");
        if (may_use_complex(id)) write_complex_helpers(buffer.out, traits);
        write_user_scope(buffer.out, id);
        rules_of(id.kernel)->write_functions(buffer.out, id, traits);
        status = end_with_includes(&buffer, id.kernel, text);
    }
    free(ours);
    return status;
}
