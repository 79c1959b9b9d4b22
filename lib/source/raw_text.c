#include "source/raw_text.h"

#include "source/parameter_copies.h"
#include "source/text.h"
#include "source/user_text.h"

#include <string.h>

#define KERNEL_NAME "ndcl_raw"

kernel_list list_raw_kernels(signature id, const device_traits *traits)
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
    (void)traits;
    write_arguments(out, id);
    write_files(out, "raw.cl");
}

static bool may_have_barriers(const ndcl_kernel *kernel)
{
    return strstr(kernel->listing, "barrier") || strstr(kernel->listing, "wait_group_events");
}

static void write_kernel(FILE *out, signature id, bool makes_copies)
{
    const ndcl_kernel *kernel = id.kernel;
    fprintf(out, "kernel __attribute__((reqd_work_group_size(%d, %d, %d))) void " KERNEL_NAME "(",
            (int)kernel->group[0], (int)kernel->group[1], (int)kernel->group[2]);
    for (int n = 0; n < kernel->buffers; n++)
        fprintf(out, "global void *ndcl_buffer%d, ", n);
    fputs(makes_copies ? "ndcl_grid ndcl_passed0, ndcl_block ndcl_passed1)\n{\n"
                         "ndcl_grid ndcl_whole = ndcl_passed0;\n"
                         "ndcl_block ndcl_words = ndcl_passed1;\n"
                       : "ndcl_grid ndcl_whole, ndcl_block ndcl_words)\n{\n",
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

static void write_plain_kernel(FILE *out, signature id)
{
    write_kernel(out, id, false);
}

static void write_copying_kernel(FILE *out, signature id)
{
    write_kernel(out, id, true);
}

ndcl_status assemble_raw(signature id, const device_traits *traits, char **text)
{
    return assemble_kernel(id, traits, write_skeleton,
                           traits->needs_copies ? write_copying_kernel : write_plain_kernel, text);
}
