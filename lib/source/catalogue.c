#include "source/catalogue.h"

#include "base/integers.h"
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

bool read_catalogue(int index, catalogue_row *row)
{
    const int type = FIRST_TYPE + index % TYPE_COUNT;
    int rest = index / TYPE_COUNT;

    if (rest < TYPE_COUNT) {
        const int target = FIRST_TYPE + rest;
        *row = row_of(target == type ? "copy" : "cast", NULL, type, copy_signature(type, target));
        return true;
    }
    rest -= TYPE_COUNT;
    if (rest-- == 0) {
        *row = row_of("reverse", NULL, type, reverse_signature(type));
        return true;
    }
    if (rest-- == 0) {
        *row = row_of("turn", NULL, type, turn_signature(type));
        return true;
    }
    if (has_scan(FIRST_REDUCTION + rest)) {
        const ndcl_reduction scanned = (ndcl_reduction)(FIRST_REDUCTION + rest);
        *row = row_of("scan", scan_names[scanned], type, scan_signature(scanned, type));
        return true;
    }
    rest -= LAST_SCAN - FIRST_REDUCTION + 1;
    if (rest < BLAS_ROUTINES) {
        const blas_routine routine = is_blas_type(type) ? (blas_routine)rest : OWN_KERNELS;
        *row = row_of("matmul", routine_name(rest), type, matmul_signature(routine, type));
        return true;
    }
    rest -= BLAS_ROUTINES;
    const int operation = FIRST_REDUCTION + rest;
    if (operation > LAST_OPERATOR)
        return read_builtin_row((operation - LAST_OPERATOR - 1) * TYPE_COUNT + type - FIRST_TYPE,
                                row);
    *row = row_of("reduce", describe_reduction((int)smaller(operation, OPERATOR_FIND))->name, type,
                  reduce_signature(operation, type));
    return true;
}

bool parse_signature(const char *name, signature *id)
{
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
    return parse_kernel_signature(name, id);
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
