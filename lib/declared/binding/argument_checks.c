#include "declared/binding/argument_checks.h"

#include "base/integers.h"
#include "base/types.h"
#include "view/promotion.h"
#include "view/scalar.h"

#include <stdio.h>

static const char *type_name(int type)
{
    return describe_type(type)->name;
}

typedef struct {
    int type[MAX_GENERICS];
    const parameter *bound_by[MAX_GENERICS];
} bindings;

static ndcl_status refuse_type(const kernel_declaration *all, const bindings *bound, int n,
                               const char *given)
{
    const parameter *declared = &all->parameters[n];
    if (declared->type)
        return FAIL(NDCL_ERROR_TYPE, "%s is %s, but is declared %s", declared->label, given,
                    type_name(declared->type));
    const int generic = declared->generic;
    return FAIL(NDCL_ERROR_TYPE, "%s is %s, but %s made %s %s", declared->label, given,
                bound->bound_by[generic]->label, all->generics[generic].text,
                type_name(bound->type[generic]));
}

// Arrays and typed scalars bind a type first. A weak scalar does only if none of them has.
static void bind_generics(const argument_list *list, bindings *bound, bool weak)
{
    const kernel_declaration *all = &list->kernel->declared;
    for (int n = 0; n < all->argument_count; n++) {
        const parameter *declared = &all->parameters[n];
        const ndcl_array *view = &list->of[n].view;
        if (declared->type || !view->type || is_weak(view) != weak) continue;

        const int generic = declared->generic;
        const parameter *binder = bound->bound_by[generic];
        const bool widens = weak && binder && is_weak(&list->of[binder - all->parameters].view) &&
                            !casts_within_kind(view->type, bound->type[generic]);
        if (binder && !widens) continue;
        bound->type[generic] = view->type;
        bound->bound_by[generic] = declared;
    }
}

static ndcl_status check_argument_type(const argument_list *list, const bindings *bound, int n)
{
    const kernel_declaration *all = &list->kernel->declared;
    const parameter *declared = &all->parameters[n];
    const ndcl_array *view = &list->of[n].view;
    const int type = declared->type ? declared->type : bound->type[declared->generic];
    if (!type)
        return FAIL(NDCL_ERROR_TYPE, "no argument gives %s a type; use ndcl_new_as for %s",
                    all->generics[declared->generic].text, declared->label);
    if (!view->type || view->type == type) return NDCL_OK;
    if (!is_weak(view)) return refuse_type(all, bound, n, type_name(view->type));

    if (common_scalar_type(view, type) == type || (type == NDCL_BOOL && view->type == NDCL_I64))
        return NDCL_OK;
    return refuse_type(all, bound, n,
                       is_among(view->type, FLOATS) ? "a real number" : "a complex number");
}

ndcl_status bind_types(argument_list *list)
{
    bindings bound = {0};
    bind_generics(list, &bound, false);
    bind_generics(list, &bound, true);
    for (int n = 0; n < list->kernel->declared.argument_count; n++)
        TRY(check_argument_type(list, &bound, n));
    list->program = kernel_signature(list->kernel, bound.type);
    return NDCL_OK;
}

static ndcl_status check_rank(const parameter *declared, const ndcl_array *view)
{
    if (view->rank == declared->whole_axes ||
        (declared->is_mapped && view->rank > declared->whole_axes))
        return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "%s has shape %s, but is declared with %s%d ax%cs",
                declared->label, format_shape_of(view).text, declared->is_mapped ? "at least " : "",
                declared->whole_axes, declared->whole_axes == 1 ? 'i' : 'e');
}

// Axes are counted from the last here, since that is how shapes line up.
typedef struct {
    int rank;
    int64_t length[NDCL_MAX_RANK];
    int set_by[NDCL_MAX_RANK];
} broadcast;

typedef struct {
    char text[2 * sizeof(shape_text) + 128];
} shape_phrase;

static shape_phrase phrase_shape(const argument_list *list, int n)
{
    const parameter *declared = &list->kernel->declared.parameters[n];
    const ndcl_array *view = &list->of[n].view;
    const axis_range axes = mapped_axes(declared, view);
    shape_phrase phrase;
    const int used = snprintf(phrase.text, sizeof phrase.text, "%s has shape %s", declared->label,
                              format_shape_of(view).text);
    if (declared->whole_axes)
        snprintf(phrase.text + used, sizeof phrase.text - (size_t)used,
                 ", which is %s without its whole ax%cs",
                 format_shape(axes.count, view->shape + axes.first).text,
                 declared->whole_axes == 1 ? 'i' : 'e');
    return phrase;
}

static ndcl_status refuse_shapes(const argument_list *list, int n, int other, const char *rule)
{
    return FAIL(NDCL_ERROR_SHAPE, "%s, and %s: %s", phrase_shape(list, n).text,
                phrase_shape(list, other).text, rule);
}

static ndcl_status widen_shape(const argument_list *list, int n, broadcast *common)
{
    const ndcl_array *view = &list->of[n].view;
    const axis_range axes = mapped_axes(&list->kernel->declared.parameters[n], view);
    for (int back = 0; back < axes.count; back++) {
        const int64_t length = view->shape[axes.first + axes.count - 1 - back];
        if (back == common->rank || (common->length[back] == 1 && length != 1)) {
            common->rank += back == common->rank;
            common->length[back] = length;
            common->set_by[back] = n;
        } else if (length != 1 && length != common->length[back]) {
            return refuse_shapes(list, n, common->set_by[back], "they do not broadcast");
        }
    }
    return NDCL_OK;
}

static ndcl_status check_output_shape(const argument_list *list, int n, const broadcast *common)
{
    const ndcl_array *view = &list->of[n].view;
    const axis_range axes = mapped_axes(&list->kernel->declared.parameters[n], view);
    for (int back = 0; back < common->rank; back++) {
        if (back >= axes.count ||
            view->shape[axes.first + axes.count - 1 - back] != common->length[back])
            return refuse_shapes(list, n, common->set_by[back], "an output cannot be broadcast");
    }
    return NDCL_OK;
}

static bool has_axes(const ndcl_array *view)
{
    return view->kind == NDCL_KIND_DEVICE || view->kind == NDCL_KIND_HOST;
}

static ndcl_status check_indices(const argument_list *list)
{
    const kernel_declaration *all = &list->kernel->declared;
    const int64_t rank = list->shape.rank;
    for (int n = all->argument_count; n < all->count; n++) {
        const int axis = all->parameters[n].index_axis;
        if (axis != FLAT_INDEX && (axis < -rank || axis >= rank))
            return FAIL(NDCL_ERROR_AXIS, "index[%d] %s is out of range for shape %s", axis,
                        all->parameters[n].name.text, format_shape(rank, list->shape.length).text);
    }
    return NDCL_OK;
}

ndcl_status bind_shape(argument_list *list)
{
    const kernel_declaration *all = &list->kernel->declared;
    broadcast common;
    common.rank = 0;
    for (int n = 0; n < all->argument_count; n++) {
        if (!has_axes(&list->of[n].view) || is_total(list->kernel, n)) continue;
        TRY(check_rank(&all->parameters[n], &list->of[n].view));
        TRY(widen_shape(list, n, &common));
    }
    for (int n = 0; n < all->argument_count && !reduces(list->kernel); n++) {
        const parameter *declared = &all->parameters[n];
        if (has_axes(&list->of[n].view) && declared->is_mapped && is_written(declared))
            TRY(check_output_shape(list, n, &common));
    }

    int64_t count = 1;
    list->shape.rank = common.rank;
    for (int back = 0; back < common.rank; back++) {
        list->shape.length[common.rank - 1 - back] = common.length[back];
        if (multiply_overflows(count, larger(common.length[back], 1), &count))
            return FAIL(NDCL_ERROR_SHAPE, "the arguments broadcast to more than 2^63 elements");
    }
    return check_indices(list);
}
