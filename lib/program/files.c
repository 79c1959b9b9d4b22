#include "program/files.h"

#include "base/status.h"

static const kernel_source *find_source(signature id, int kernel, const device_traits *traits)
{
    const kernel_source *source = &id.family->files->on[traits->shape].kernels[kernel];
    return source->name && size_kernel(id, kernel, traits).pack ? source : NULL;
}

kernel_list list_kernels_in_files(signature id, const device_traits *traits)
{
    const family_files *files = id.family->files;
    const bool on_cpu = traits->shape == SHAPE_CPU;
    kernel_list list = {0};
    for (int kernel = 0; kernel < MAX_KERNELS; kernel++) {
        const kernel_source *source = find_source(id, kernel, traits);
        if (!source) continue;
        list.kernel[kernel] = (kernel_spec){
            .name = source->name,
            .buffers = files->buffers,
            .parameter_bytes =
                source->parameter_bytes ? source->parameter_bytes : files->parameter_bytes,
            .group_size = on_cpu ? 1 : (size_t)size_kernel(id, kernel, traits).group,
            .small_grid = on_cpu,
        };
    }
    return list;
}

void define_pack_bytes(FILE *out, signature id, int kernel, const device_traits *traits)
{
    define_number(out, "PACK_BYTES", size_kernel(id, kernel, traits).pack * input_width(id));
}

static void write_kernel(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const kernel_source *source = find_source(id, kernel, traits);
    if (!source || !source->files) return;

    define_name_and_sizes(out, source->name, size_kernel(id, kernel, traits));
    if (id.family->files->write_settings) id.family->files->write_settings(out, id, kernel, traits);
    write_files(out, source->files);
}

ndcl_status assemble_from_files(signature id, const device_traits *traits, char **text)
{
    text_buffer buffer;
    TRY(begin_text(&buffer));
    FILE *out = buffer.out;
    write_common(out, id.wide, traits);
    const bool may_use_fp64 = id.family->files->may_use_fp64;
    if (may_use_fp64) define_number(out, "HAS_FP64", traits->has_fp64);
    if (needs_fp64(id) || (may_use_fp64 && traits->has_fp64))
        fputs("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", out);
    if (id.family->files->parameters) write_files(out, id.family->files->parameters);
    id.family->files->write_types(out, id);
    write_files(out, id.family->files->on[traits->shape].shared);
    for (int kernel = 0; kernel < MAX_KERNELS; kernel++)
        write_kernel(out, id, kernel, traits);
    return end_text(&buffer, text);
}
