#include "source/catalogue.h"

#include "base/operators.h"
#include "base/types.h"
#include "source/builtins.h"
#include "source/registry.h"

#include <string.h>

enum { TYPE_COUNT = LAST_TYPE - FIRST_TYPE + 1 };

// So that "sum" selects the reduction alone.
static const char *const scan_names[LAST_SCAN + 1] = {
    [NDCL_SUM] = "cumsum", [NDCL_PROD] = "cumprod", [NDCL_MIN] = "cummin", [NDCL_MAX] = "cummax"};

static catalogue_row row_of(const char *family, const char *operation, int type, signature id)
{
    return (catalogue_row){family, operation ? operation : family, (ndcl_type)type, id, {0}};
}

// The catalogue begins with runs that have a row for each type. The built-in maps follow those.
enum {
    FIRST_COPY_RUN = 0,
    REVERSE_RUN = FIRST_COPY_RUN + TYPE_COUNT,
    TURN_RUN,
    FIRST_SCAN_RUN,
    FIRST_PRODUCT_RUN = FIRST_SCAN_RUN + LAST_SCAN - FIRST_REDUCTION + 1,
    FIRST_REDUCTION_RUN = FIRST_PRODUCT_RUN + BLAS_ROUTINES,
    RUN_COUNT = FIRST_REDUCTION_RUN + LAST_OPERATOR - FIRST_REDUCTION + 1,
};

static catalogue_row row_in_run(int run, int type)
{
    if (run < REVERSE_RUN) {
        const int target = FIRST_TYPE + run - FIRST_COPY_RUN;
        return row_of(target == type ? "copy" : "cast", NULL, type, copy_signature(type, target));
    }
    if (run == REVERSE_RUN) return row_of("reverse", NULL, type, reverse_signature(type));
    if (run == TURN_RUN) return row_of("turn", NULL, type, turn_signature(type));
    if (run < FIRST_PRODUCT_RUN) {
        const ndcl_reduction scanned = (ndcl_reduction)(FIRST_REDUCTION + run - FIRST_SCAN_RUN);
        return row_of("scan", scan_names[scanned], type, scan_signature(scanned, type));
    }
    if (run < FIRST_REDUCTION_RUN) {
        const blas_routine routine = (blas_routine)(run - FIRST_PRODUCT_RUN);
        return row_of("matmul", routine_name((int)routine), type,
                      matmul_signature(is_blas_type(type) ? routine : OWN_KERNELS, type));
    }
    const int operation = FIRST_REDUCTION + run - FIRST_REDUCTION_RUN;
    const int named = operation == OPERATOR_FIND_BY_ARRAY ? OPERATOR_FIND : operation;
    return row_of("reduce", describe_reduction(named)->name, type,
                  reduce_signature(operation, type));
}

bool read_catalogue(int index, catalogue_row *row)
{
    const int run = index / TYPE_COUNT;
    if (run >= RUN_COUNT) return read_builtin_row(index - RUN_COUNT * TYPE_COUNT, row);
    *row = row_in_run(run, FIRST_TYPE + index % TYPE_COUNT);
    return true;
}

bool parse_signature(const char *name, signature *id)
{
    if (parse_kernel_signature(name, id)) return true;
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        // Most rows are maps, whose names are slow to spell out.
        if (row.id.kernel && !strstr(name, row.id.kernel->declared.name.text)) continue;
        for (int wide = 0; wide <= !is_blas_program(row.id); wide++) {
            row.id.wide = wide;
            if (strcmp(name_signature(row.id).text, name) != 0) continue;
            *id = row.id;
            return true;
        }
    }
    return false;
}

typedef struct {
    const device_traits *traits;
    signature *ids;
    int count;
} signature_list;

static void add_once(signature_list *list, signature id)
{
    for (int i = 0; i < list->count; i++) {
        if (memcmp(&list->ids[i], &id, sizeof id) == 0) return;
    }
    list->ids[list->count++] = id;
}

static void add_both_index_widths(signature_list *list, signature id)
{
    for (int wide = 0; wide <= (list->traits->shape == SHAPE_GPU); wide++) {
        id.wide = wide;
        add_once(list, id);
    }
}

static void add_argument_copies(signature_list *list, signature id)
{
    for (int n = 0; n < id.kernel->declared.count; n++) {
        if (!is_array(&id.kernel->declared.parameters[n])) continue;
        const int type = parameter_type(id, n);
        if (type == TYPE_BLOCK) {
            // Blocks are copied as the elements that they hold.
            add_both_index_widths(list, copy_signature(id.bound[0], id.bound[0]));
            continue;
        }
        add_both_index_widths(list, copy_signature(type, launched_type(id, n)));
        add_both_index_widths(list, copy_signature(launched_type(id, n), type));
    }
}

// Transfers and overlap may both go through a temporary array, in the input's or result's type.
int list_needed(signature id, const device_traits *traits, signature needed[MAX_NEEDED])
{
    signature_list list = {traits, needed, 0};
    if (is_blas_program(id)) {
        add_once(&list, id);
        id = matmul_signature(OWN_KERNELS, id.type);
    }
    add_both_index_widths(&list, id);

    if (id.kernel) {
        add_argument_copies(&list, id);
    } else if (id.family == FAMILY_MATMUL) {
        add_both_index_widths(&list, copy_signature(id.type, id.type));
    } else if (id.width) {
        add_both_index_widths(&list, (signature){.family = FAMILY_COPY, .width = id.width});
        // A copy onto a rearranged view of itself is done in place.
        if (id.family == FAMILY_COPY) {
            add_both_index_widths(&list, (signature){.family = FAMILY_REVERSE, .width = id.width});
            add_both_index_widths(&list, (signature){.family = FAMILY_TURN, .width = id.width});
        }
    } else {
        const int result = id.target ? id.target : result_type(id.operation, id.type);
        add_both_index_widths(&list, copy_signature(id.type, id.type));
        add_both_index_widths(&list, copy_signature(result, result));
    }
    return list.count;
}

bool needs_fp64(signature id)
{
    for (int n = 0; id.kernel && n < id.kernel->declared.count; n++) {
        if (describe_type(parameter_type(id, n))->needs_fp64) return true;
    }
    if (id.width || id.kernel) return false;
    if (id.family == FAMILY_MATMUL) return describe_type(id.type)->needs_fp64;
    const int result = id.target ? id.target : working_type(id.operation, id.type);
    return describe_type(id.type)->needs_fp64 || describe_type(result)->needs_fp64;
}
