#include "families/index/family.h"

#include "base/integers.h"
#include "families/sort/sort.h"
#include "program/files.h"

enum { WORD_BYTES = 4, MAX_FOLDED_PACK = 4 };

static bool folds(signature id)
{
    return id.operation >= INDEX_SUM;
}

signature index_signature(index_operation operation, int type)
{
    signature id = {&index_family, .operation = (uint8_t)operation};
    if (!folds(id)) {
        id.width = (uint8_t)describe_type(type)->width;
        return id;
    }

    // A sum of truths is their maximum, and a sum of integers is the same whatever their sign.
    static const uint8_t unsigned_of_width[] = {
        [1] = NDCL_U8, [2] = NDCL_U16, [4] = NDCL_U32, [8] = NDCL_U64};
    if (type == NDCL_BOOL && operation == INDEX_SUM) id.operation = INDEX_MAX;
    const bool is_unsigned = type == NDCL_BOOL || (operation == INDEX_SUM && !is_inexact(type));
    id.type = is_unsigned ? unsigned_of_width[describe_type(type)->width] : (uint8_t)type;
    return id;
}

static bool holds_kernel(signature id, int kernel)
{
    if (kernel < TAKE_ELEMENTS) return id.operation == INDEX_KEYS;
    if (kernel < PUT_ELEMENTS) return id.operation == INDEX_TAKE;
    return kernel < FOLD_ELEMENTS ? id.operation == INDEX_PUT : folds(id);
}

// A kernel of packs exists only where it moves several elements.
static kernel_sizes size_packs(int64_t pack, int depth)
{
    return pack > 1 ? (kernel_sizes){.pack = (int)pack, .depth = depth} : NO_KERNEL;
}

static kernel_sizes size_on_gpu(int kernel, int width)
{
    switch (kernel) {
    case TAKE_ELEMENTS:
        return (kernel_sizes){.pack = 1, .depth = width == VECTOR_BYTES ? 4 : 8};
    case TAKE_WORDS:
        return size_packs(WORD_BYTES / width, 8);
    case PUT_WORDS:
        return size_packs(WORD_BYTES / width, 4);
    case TAKE_VECTORS:
    case PUT_VECTORS:
        return size_packs(VECTOR_BYTES / width, 4);
    case FOLD_ELEMENTS:
        return (kernel_sizes){.pack = 1, .depth = width == VECTOR_BYTES ? 4 : 8};
    case FOLD_PACKS:
        return size_packs(smaller(VECTOR_BYTES / width, MAX_FOLDED_PACK), 8);
    default:
        return (kernel_sizes){.pack = 1, .depth = 4};
    }
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (!holds_kernel(id, kernel)) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU) return (kernel_sizes){.pack = 1, .group = 1, .depth = 1};
    kernel_sizes sizes = size_on_gpu(kernel, input_width(id));
    sizes.group = traits->group_size;
    return sizes;
}

static void write_fold_types(FILE *out, signature id)
{
    const int working = computed_type(id.type);
    const type_info *info = describe_type(working);
    write_typedef(out, "element_t", id.type);
    write_typedef(out, "number", working);
    fprintf(out, "typedef %s real;\n", info->real);
    define_text(out, "NUMBER_CLASS", class_macro(working));
    write_conversion(out, "to_number", id.type, working);
    write_conversion(out, "to_element", working, id.type);

    // Adding +0 would turn -0 into +0.
    const char *zero = is_inexact(working) ? "-0.0f" : "0";
    const bool is_min = id.operation == INDEX_MIN, is_sum = id.operation == INDEX_SUM;
    define_text(out, is_sum ? "SUM" : is_min ? "MIN" : "MAX", "");
    define_text(out, "IDENTITY", is_sum ? zero : is_min ? info->highest : info->lowest);
    write_files(out, "common/arithmetic.cl index/fold.cl");
}

static void write_types(FILE *out, signature id)
{
    if (folds(id)) write_fold_types(out, id);
    if (id.operation == INDEX_TAKE) write_move_types(out, id);
    if (id.operation == INDEX_PUT) fprintf(out, "typedef bits%d element_t;\n", id.width);
}

#define LOOKUP sizeof(lookup_parameters)
#define SCATTER sizeof(scatter_parameters)

static const family_files files = {
    .buffers = 4,
    .parameters = "common/stray.h index/parameters.h",
    .write_types = write_types,
    .write_settings = define_pack_bytes,
    .on[SHAPE_GPU] =
        {
            "common/stray.cl index/index.cl index/lookup_gpu.cl",
            {
                [CLEAR_LEDGER] = {"index_clear", "index/clear.cl", sizeof(clear_parameters)},
                [MAKE_KEYS] = {"index_keys", "index/keys_gpu.cl", LOOKUP},
                [CLAIM_SLOTS] = {"index_claim", "index/claim_gpu.cl", sizeof(claim_parameters)},
                [TAKE_ELEMENTS] = {"index_take_elements", "index/take_gpu.cl", LOOKUP},
                [TAKE_WORDS] = {"index_take_words", "index/take_gpu.cl", LOOKUP},
                [TAKE_VECTORS] = {"index_take_vectors", "index/take_gpu.cl", LOOKUP},
                [PUT_ELEMENTS] = {"index_put_elements", "index/put_gpu.cl", SCATTER},
                [PUT_WORDS] = {"index_put_words", "index/put_gpu.cl", SCATTER},
                [PUT_VECTORS] = {"index_put_vectors", "index/put_gpu.cl", SCATTER},
                [FOLD_ELEMENTS] = {"index_fold_elements", "index/segments_gpu.cl", SCATTER},
                [FOLD_PACKS] = {"index_fold_packs", "index/segments_gpu.cl", SCATTER},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/stray.cl index/index.cl index/lookup_cpu.cl",
            {
                [CLEAR_LEDGER] = {"index_clear", "index/clear.cl", sizeof(clear_parameters)},
                [MAKE_KEYS] = {"index_keys", "index/keys_cpu.cl", LOOKUP},
                [TAKE_ELEMENTS] = {"index_take_elements", "common/run_cpu.cl index/take_cpu.cl",
                                   LOOKUP},
                [PUT_ELEMENTS] = {"index_put_elements", "index/scatter_cpu.cl", SCATTER},
                [FOLD_ELEMENTS] = {"index_fold_elements", "index/scatter_cpu.cl", SCATTER},
            },
        },
};

static kernel_list list_with_buffers(signature id, const device_traits *traits)
{
    kernel_list list = list_kernels_in_files(id, traits);
    list.kernel[CLEAR_LEDGER].buffers = 1;
    list.kernel[CLAIM_SLOTS].buffers = 2;
    if (traits->shape == SHAPE_GPU)
        list.kernel[FOLD_ELEMENTS].buffers = list.kernel[FOLD_PACKS].buffers = 7;
    return list;
}

static const char *const words[] = {
    [INDEX_KEYS] = "keys",  [INDEX_TAKE] = "take",  [INDEX_PUT] = "put",
    [INDEX_SUM] = "sum_at", [INDEX_MIN] = "min_at", [INDEX_MAX] = "max_at",
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        for (index_operation operation = INDEX_TAKE; operation <= INDEX_MAX; operation++)
            add_row("index", words[operation], type, index_signature(operation, type));
        add_row("index", words[INDEX_PUT], type, KEYS_SIGNATURE);
    }
}

static signature_name spell(signature id)
{
    if (folds(id)) return spell_by_type(id, words[id.operation]);
    signature_name name = {"index"};
    append_word(&name, words[id.operation]);
    if (id.width) {
        char width[8];
        snprintf(width, sizeof width, "w%d", id.width);
        append_word(&name, width);
    }
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    if (id.operation == INDEX_KEYS) return;
    need(needed, KEYS_SIGNATURE);
    need(needed, (signature){&copy_family, .width = (uint8_t)input_width(id)});
    if (!folds(id) || needed->traits->shape == SHAPE_CPU) return;
    need_sort(needed, sizeof(uint32_t), true);
    need_sort(needed, sizeof(uint64_t), true);
}

static bool folds_fp64(signature id)
{
    return describe_type(id.type)->needs_fp64;
}

const program_family index_family = {
    .name = "index",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .needs_fp64 = folds_fp64,
    .size_kernel = size,
    .files = &files,
    .list_kernels = list_with_buffers,
    .assemble = assemble_from_files,
};
