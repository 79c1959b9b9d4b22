#include "program/text.h"

#include "base/status.h"
#include "base/types.h"
#include "cl/common/parameters.h"
#include "program/embedded.h"

#include <stdlib.h>
#include <string.h>

ndcl_status begin_text(text_buffer *buffer)
{
    buffer->out = os_open_text(&buffer->text);
    if (buffer->out) return NDCL_OK;
    free(buffer->text.data);
    return OUT_OF_HOST_MEMORY();
}

ndcl_status end_text(text_buffer *buffer, char **text)
{
    if (!os_close_text(buffer->out, &buffer->text)) {
        free(buffer->text.data);
        *text = NULL;
        return OUT_OF_HOST_MEMORY();
    }
    *text = buffer->text.data;
    return NDCL_OK;
}

static void write_file(FILE *out, const char *name)
{
    for (const embedded_file *file = embedded_files; file->name; file++) {
        if (strcmp(file->name, name) != 0) continue;
        fprintf(out, "#line 1 \"%s\"\n", name);
        fputs(file->text, out); // MinGW's fprintf writes one character at a time.
        return;
    }
    fprintf(out, "#error ndcl has no file cl/%s\n", name);
}

void write_files(FILE *out, const char *names)
{
    char name[64];
    for (int used; sscanf(names, "%63s%n", name, &used) == 1; names += used)
        write_file(out, name);
}

void define_text(FILE *out, const char *name, const char *value)
{
    fprintf(out, "#undef %s\n#define %s %s\n", name, name, value);
}

void define_number(FILE *out, const char *name, int value)
{
    fprintf(out, "#undef %s\n#define %s %d\n", name, name, value);
}

void define_name_and_sizes(FILE *out, const char *name, kernel_sizes sizes)
{
    define_text(out, "NAME", name);
    define_number(out, "PACK", sizes.pack);
    define_number(out, "GROUP", sizes.group);
    define_number(out, "DEPTH", sizes.depth);
    define_number(out, "TARGET_SIDE", sizes.side[TARGET]);
    define_number(out, "SOURCE_SIDE", sizes.side[SOURCE]);
    define_number(out, "VOLUME", sizes.volume);
    define_number(out, "OUTPUTS", sizes.outputs);
}

const char *class_macro(int type)
{
    static const char *const names[] = {
        [CLASS_BOOL] = "CLASS_BOOL",       [CLASS_UNSIGNED] = "CLASS_INTEGER",
        [CLASS_SIGNED] = "CLASS_INTEGER",  [CLASS_FLOAT] = "CLASS_FLOAT",
        [CLASS_COMPLEX] = "CLASS_COMPLEX",
    };
    const type_info *info = describe_type(type);
    return info->macro ? info->macro : names[info->class];
}

void write_conversion(FILE *out, const char *name, int from, int to)
{
    define_text(out, "NAME", name);
    define_text(out, "FROM", describe_type(from)->stored);
    define_text(out, "FROM_REAL", describe_type(from)->real);
    define_text(out, "FROM_CLASS", class_macro(from));
    define_number(out, "FROM_HAS_DOUBLES", describe_type(from)->needs_fp64);
    define_text(out, "TO", describe_type(to)->stored);
    define_text(out, "TO_REAL", describe_type(to)->real);
    define_text(out, "TO_CLASS", class_macro(to));
    write_file(out, "common/convert.cl");
}

void write_typedef(FILE *out, const char *name, int type)
{
    fprintf(out, "typedef %s %s;\n", describe_type(type)->stored, name);
}

void write_move_types(FILE *out, signature id)
{
    define_number(out, "WIDTH", id.width);
    write_files(out, "common/move.cl");
}

void write_common(FILE *out, bool wide, const device_traits *traits)
{
    const bool on_gpu = traits->shape == SHAPE_GPU;
    define_number(out, "WIDE", wide || !on_gpu);
    define_number(out, "SPLITS_GRIDS", on_gpu && traits->max_items);
    define_number(out, "PICKS_PARAMETERS", on_gpu && traits->picks_parameters);
    define_number(out, "OVERLOOKS_COPIES", traits->overlooks_copies);
    write_files(out, "common/parameters.h common/common.cl");
}
