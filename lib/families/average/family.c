#include "families/average/family.h"

#include "families/copy/family.h"

#include <pthread.h>

static int source_type(signature id)
{
    return parameter_type(id, AVERAGE_SOURCE);
}

static void complete(signature *id)
{
    id->operation = OPERATOR_WEIGHTED_MEAN;
    id->type = (uint8_t)parameter_type(*id, AVERAGE_MEAN);
}

static void write_types(FILE *out, signature id)
{
    write_operator_types(out, id);
    write_files(out, "average/term.cl");
}

static void write_skeleton(FILE *out, signature id, const device_traits *traits)
{
    write_skeleton_with(out, id, traits, write_types);
}

static void write_weighing(FILE *out, signature id, const device_traits *traits)
{
    (void)id;
    (void)traits;
    write_files(out, "average/weigh.cl");
}

static const declared_rules rules = {
    .check = check_reduction,
    .complete = complete,
    .header_bytes = offsetof(reduce_parameters, axes),
    .reduces = true,
    .write_skeleton = write_skeleton,
    .write_functions = write_weighing,
};

static ndcl_kernel kernel;

static void compose(void)
{
    const kernel_texts texts = {
        &average_family,
        {[PART_DECLARATION] = "average(out M mean, in T x, in W weight, bool skips_nan)"},
        "",
    };
    // It allocates nothing, so only a fault in the declaration could make it fail.
    (void)compose_kernel(&kernel, &texts);
}

signature average_signature(int source, int working)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compose);
    return kernel_signature(&kernel, (int[]){working, source, real_part_type(working)});
}

// The weights' type can widen the result, so any source has both precisions.
bool has_average(int source, int working)
{
    if (working == (is_among(source, COMPLEXES) ? NDCL_C128 : NDCL_F64)) return true;
    return working == (is_inexact(source) ? computed_type(source) : NDCL_F32);
}

static void list_rows(void)
{
    for (int source = FIRST_TYPE; source <= LAST_TYPE; source++) {
        for (int working = FIRST_TYPE; working <= LAST_TYPE; working++) {
            if (has_average(source, working))
                add_row("average", "weighted-mean", source, average_signature(source, working));
        }
    }
}

static signature_name spell(signature id)
{
    signature_name name = {"average"};
    append_word(&name, describe_type(source_type(id))->name);
    append_word(&name, describe_type(id.type)->name);
    return name;
}

// Weights are often of the source's type, and f16 is computed as f32.
static void list_needs(signature id, signature_list *needed)
{
    const int source = source_type(id), weight = real_part_type(id.type);
    need_copies(needed, source);
    need_copies(needed, weight);
    need_copies(needed, id.type);
    if (computed_type(source) != id.type && is_inexact(source)) return;
    need(needed, copy_signature(real_part_type(source), weight));
    if (source == NDCL_F16) need(needed, copy_signature(id.type, source));
}

const program_family average_family = {
    .name = "average",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .needs_fp64 = declares_fp64,
    .size_kernel = size_map_reduce,
    .list_kernels = list_map_reduce_kernels,
    .assemble = assemble_kernel,
    .declared = &rules,
};
