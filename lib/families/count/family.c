#include "families/count/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "families/reduce/family.h"
#include "program/files.h"

enum {
    // Room for 32 copies of 256 counts. Some drivers keep a little local memory for themselves.
    LOCAL_BYTES = 32 << 10,
    CPU_BATCH = 128,
};

int value_type(int type)
{
    return is_inexact(type)                 ? computed_type(type)
           : describe_type(type)->width < 4 ? NDCL_I32
                                            : type;
}

int guess_type(int type)
{
    return type == NDCL_F64 ? NDCL_F64 : NDCL_F32;
}

int unsigned_type(int type)
{
    static const int by_width[] = {[1] = NDCL_U8, [2] = NDCL_U16, [4] = NDCL_U32, [8] = NDCL_U64};
    return by_width[describe_type(type)->width];
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU)
        return (kernel_sizes){.pack = 1, .group = 1, .volume = CPU_BATCH};
    if (kernel == COUNT_PEAKS && !id.operation) return NO_KERNEL;

    const int bytes = traits->local_bytes > LOCAL_BYTES ? LOCAL_BYTES : LOCAL_BYTES / 2;
    // Intel's narrow waves have few registers for each work-item.
    const int depth =
        (id.operation || input_width(id) > 4 ? 2 : 4) / (traits->wave_size < 32 ? 2 : 1);
    return (kernel_sizes){.pack = 4,
                          .group = traits->group_size,
                          .depth = depth,
                          .volume = bytes / (int)sizeof(uint32_t)};
}

static void write_types(FILE *out, signature id)
{
    define_text(out, "SOURCE_CLASS", class_macro(id.type));
    define_number(out, "WEIGHTED", id.operation);
    write_typedef(out, "source_t", id.type);
    write_typedef(out, "value_t", value_type(id.type));
    write_typedef(out, "distance_t", unsigned_type(value_type(id.type)));
    write_typedef(out, "real_t", guess_type(id.type));
}

static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    (void)id;
    (void)traits;
    define_number(out, "FINDS_PEAKS", kernel == COUNT_PEAKS);
}

static const family_files files = {
    .buffers = 6,
    .parameters = "common/stray.h count/parameters.h",
    .write_types = write_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] =
        {
            "common/stray.cl count/count.cl count/weights.cl count/slots_gpu.cl",
            {
                [COUNT_CLEAR] = {"count_clear", "count/batch_gpu.cl count/bins.cl count/ends.cl",
                                 sizeof(clear_parameters)},
                [COUNT_PLACE_EDGES] = {"count_place_edges", NULL, sizeof(edge_parameters)},
                [COUNT_FINISH] = {"count_finish", NULL, sizeof(finish_parameters)},
                [COUNT_TALLY] = {"count_tally", "count/tally_gpu.cl", sizeof(tally_parameters)},
                [COUNT_PEAKS] = {"count_peaks", "count/tally_gpu.cl", sizeof(tally_parameters)},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/stray.cl count/count.cl count/weights.cl",
            {
                [COUNT_CLEAR] = {"count_clear", "count/batch_cpu.cl count/bins.cl count/ends.cl",
                                 sizeof(clear_parameters)},
                [COUNT_PLACE_EDGES] = {"count_place_edges", NULL, sizeof(edge_parameters)},
                [COUNT_FINISH] = {"count_finish", NULL, sizeof(finish_parameters)},
                [COUNT_TALLY] = {"count_tally", "count/tally_cpu.cl", sizeof(tally_parameters)},
            },
        },
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        for (int is_weighted = 0; is_weighted < 2 && !is_among(type, COMPLEXES); is_weighted++) {
            add_row("count", "histogram", type, count_signature(type, is_weighted));
            if (!is_inexact(type))
                add_row("count", "bincount", type, count_signature(type, is_weighted));
        }
    }
}

static signature_name spell(signature id)
{
    signature_name name = {"count"};
    append_word(&name, describe_type(id.type)->name);
    if (id.operation) append_word(&name, "weighted");
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    need_copies(needed, id.type);
    need_copies(needed, NDCL_I64);
    // It finds the length of a bincount.
    if (!is_inexact(id.type)) need(needed, reduce_signature(NDCL_MAX, unsigned_type(id.type)));
}

const program_family count_family = {
    .name = "count",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .needs_fp64 = names_fp64,
    .size_kernel = size,
    FROM_FILES(&files),
};
