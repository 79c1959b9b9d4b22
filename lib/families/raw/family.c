// Raw kernels: a user's body is that of an OpenCL kernel.
#include "declared/family.h"
#include "base/status.h"
#include "cl/raw/parameters.h"
#include "families/table.h"
#include "program/parameter_copies.h"

#include <stdlib.h>
#include <string.h>

#define KERNEL_NAME "ndcl_raw"

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    (void)kernel, (void)traits;
    return (kernel_sizes){.pack = 1, .group = (int)id.kernel->group[0]};
}

static kernel_list list_raw_kernels(signature id, const device_traits *traits)
{
    const int64_t *group = id.kernel->group;
    kernel_spec spec = specify_kernel(id, KERNEL_NAME, 0, traits);
    spec.group_size = (size_t)group[0];
    spec.outer_group[0] = (size_t)group[1];
    spec.outer_group[1] = (size_t)group[2];
    spec.small_grid = false;
    return (kernel_list){{spec}};
}

static void write_skeleton(FILE *out, signature id, const device_traits *traits)
{
    write_common(out, id.wide, traits);
    write_arguments(out, id);
    write_files(out, "raw/parameters.h raw/raw.cl");
}

static bool may_have_barriers(const ndcl_kernel *kernel)
{
    return strstr(kernel->listing, "barrier") || strstr(kernel->listing, "wait_group_events");
}

static void write_kernel(FILE *out, signature id, const device_traits *traits)
{
    const bool makes_copies = traits->needs_copies;
    const ndcl_kernel *kernel = id.kernel;
    fprintf(out, "kernel __attribute__((reqd_work_group_size(%d, %d, %d))) void " KERNEL_NAME "(",
            (int)kernel->group[0], (int)kernel->group[1], (int)kernel->group[2]);
    for (int n = 0; n < kernel->buffers; n++)
        fprintf(out, "global void *ndcl_buffer%d, ", n);
    fputs(makes_copies ? "ndcl_grid ndcl_passed0, ndcl_argument_block ndcl_passed1)\n{\n"
                         "ndcl_grid ndcl_whole = ndcl_passed0;\n"
                         "ndcl_argument_block ndcl_words = ndcl_passed1;\n"
                       : "ndcl_grid ndcl_whole, ndcl_argument_block ndcl_words)\n{\n",
          out);
    fputs("const ndcl_buffers ndcl_all = {{", out);
    for (int n = 0; n < kernel->buffers; n++)
        fprintf(out, "ndcl_buffer%d, ", n);

    // An empty grid marks an idle launch.
    fputs("}};\n"
          "#define get_grid_size(axis) ndcl_grid_size(&ndcl_whole, axis)\n"
          "if (get_grid_size(0) == 0) return;\n"
          "const ndcl_values ndcl_unpacked = ndcl_unpack(&ndcl_all, &ndcl_words);\n"
          "const ndcl_values *const ndcl_in = &ndcl_unpacked;\n",
          out);
    write_names(out, kernel, 0);
    fputs("#define return goto ndcl_done\n", out);
    write_part(out, kernel, PART_BODY);
    fprintf(out, "ndcl_done: %s;\n%s}\n", may_have_barriers(kernel) ? "ndcl_meet_again()" : "",
            makes_copies ? private_padding : "");
}

// No device comes near this, and a product of three cannot overflow.
enum { LONGEST_GROUP_SIDE = 1 << 20 };

static ndcl_status read_group(ndcl_kernel *kernel)
{
    const char *text = kernel->texts.part[PART_GROUP], *rest = text;
    bool is_sound = *text;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        char *end = NULL;
        kernel->grid_rank += *rest != '\0';
        kernel->group[axis] = *rest ? strtoll(rest, &end, 10) : 1;
        is_sound &= kernel->group[axis] >= 1 && kernel->group[axis] <= LONGEST_GROUP_SIDE;
        if (end) rest = end;
    }
    if (is_sound && !*rest) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "the group is \"%s\"; expected 1 to %d lengths from 1 to %d",
                text, GRID_AXES, LONGEST_GROUP_SIDE);
}

static ndcl_status check_raw(ndcl_kernel *kernel)
{
    bool writes = false;
    for (int n = 0; n < kernel->declared.count; n++) {
        if (kernel->declared.parameters[n].is_mapped)
            return refuse_parameter(
                kernel, n,
                "a raw kernel takes only whole arrays, as in \"in T a[:]\", and "
                "scalars, as in \"T alpha\"");
        writes |= is_written(&kernel->declared.parameters[n]);
    }
    return writes ? read_group(kernel)
                  : refuse_parameter(kernel, 0, "a raw kernel needs an out or inout parameter");
}

static const declared_rules rules = {
    .caller = "ndcl_call_raw",
    .check = check_raw,
    .header_bytes = sizeof(raw_parameters),
    .lacks_axes = true,
    .write_skeleton = write_skeleton,
    .write_functions = write_kernel,
};

const program_family raw_family = {
    .name = "raw",
    .size_kernel = size,
    .list_kernels = list_raw_kernels,
    FROM_DECLARATIONS(&rules),
};
