#include "declared/binding/arguments.h"

#include "base/integers.h"
#include "call/hold.h"
#include "declared/binding/argument_checks.h"
#include "declared/binding/bounds.h"
#include "families/copy/copy.h"
#include "layout/transfer.h"
#include "transfer/host_input.h"
#include "view/scalar.h"

#include <string.h>

static ndcl_status take_argument(op_call *call, const parameter *declared, const ndcl_array *view,
                                 operand *taken)
{
    const char *label = declared->label;
    const bool takes_scalar = !is_written(declared) && !declared->whole_axes;
    if (declared->role == ROLE_SCALAR || (view->kind == NDCL_KIND_SCALAR && takes_scalar))
        TRY(check_scalar(label, view));
    else if (view->kind == NDCL_KIND_NEW && declared->role == ROLE_OUT && !declared->whole_axes)
        TRY(view->type ? blame(label, check_type("the type", view->type)) : NDCL_OK);
    else
        return (is_written(declared) ? take_writable : take_any_input)(call, label, view, taken);

    taken->view = *view;
    taken->memory = NULL;
    return NDCL_OK;
}

ndcl_status take_arguments(op_call *call, argument_list *list, const ndcl_kernel *kernel,
                           const program_family *family, int count, const ndcl_array *arguments)
{
    TRY(check_pointer("kernel", kernel));
    const kernel_declaration *all = &kernel->declared;
    call->subject = all->name.text;
    if (kernel->texts.family != family)
        return FAIL(NDCL_ERROR_ARGUMENT, "this kernel is run by %s", rules_of(kernel)->caller);
    if (count >= 0 && count < all->argument_count)
        return FAIL(NDCL_ERROR_ARGUMENT, "%s is missing: the kernel takes %d",
                    all->parameters[count].label, all->argument_count);
    if (count != all->argument_count)
        return FAIL(NDCL_ERROR_ARGUMENT, "there are %d arguments, but the last is %s", count,
                    all->parameters[all->argument_count - 1].label);
    TRY(check_pointer("arguments", arguments));

    if (call->scope && can_be_fused(kernel)) may_hold_back(call, rules_of(kernel)->caller);
    list->kernel = kernel;
    for (int n = 0; n < count; n++)
        TRY(take_argument(call, &all->parameters[n], &arguments[n], &list->of[n]));
    return NDCL_OK;
}

void broadcast_strides(const argument_list *list, int n, int64_t strides[NDCL_MAX_RANK])
{
    const parameter *declared = &list->kernel->declared.parameters[n];
    const int rank = (int)list->shape.rank;
    if (declared->role == ROLE_INDEX) {
        const int chosen = declared->index_axis + (declared->index_axis < 0 ? rank : 0);
        int64_t stride = 1;
        for (int axis = rank - 1; axis >= 0; stride *= list->shape.length[axis--])
            strides[axis] = chosen == FLAT_INDEX ? stride : axis == chosen;
        return;
    }

    const ndcl_array *view = &list->of[n].view;
    const axis_range axes = list->of[n].memory ? mapped_axes(declared, view) : (axis_range){0, 0};
    for (int axis = 0; axis < rank; axis++) {
        const int own = axis - (rank - axes.count);
        const bool repeats = own < 0 || view->shape[axes.first + own] == 1;
        strides[axis] = repeats ? 0 : view->strides[axes.first + own];
    }
}

// Whether each element of the input is read only by the step that writes it.
static bool lines_up(const argument_list *list, int input, int output)
{
    const parameter *all = list->kernel->declared.parameters;
    const operand *from = &list->of[input], *to = &list->of[output];
    if (!is_plain(&all[input]) || !is_plain(&all[output]) || from->memory != to->memory ||
        from->view.offset != to->view.offset ||
        element_width(&from->view) != element_width(&to->view))
        return false;

    int64_t read[NDCL_MAX_RANK], written[NDCL_MAX_RANK];
    broadcast_strides(list, input, read);
    broadcast_strides(list, output, written);
    return memcmp(read, written, (size_t)list->shape.rank * sizeof *read) == 0;
}

// The kernel writes a temporary array, which is copied to the destination afterwards.
static ndcl_status defer_output(op_call *call, argument_list *list, int n)
{
    list->deferred[n] = list->of[n];
    return set_aside(call, &list->of[n], launched_type(list->program, n));
}

static ndcl_status separate_from_output(op_call *call, argument_list *list, int output)
{
    const kernel_declaration *all = &list->kernel->declared;
    const operand *written = &list->of[output];
    for (int n = 0; n < all->argument_count; n++) {
        operand *other = &list->of[n];
        if (n == output || !other->memory || !operands_overlap(other, written)) continue;
        // Two outputs only interleave, which is no fault.
        if (is_written(&all->parameters[n])) return defer_output(call, list, output);
        if (!lines_up(list, n, output)) TRY(set_aside_distinct(call, other, other->view.type));
    }
    return NDCL_OK;
}

static ndcl_status check_outputs_apart(const argument_list *list)
{
    const parameter *all = list->kernel->declared.parameters;
    for (int n = 1; n < list->kernel->declared.argument_count; n++) {
        if (!is_written(&all[n]) || !list->of[n].memory) continue;
        for (int earlier = 0; earlier < n; earlier++) {
            if (is_written(&all[earlier]) && list->of[earlier].memory &&
                operands_collide(&list->of[earlier], &list->of[n]))
                return FAIL(NDCL_ERROR_ARGUMENT, "%s and %s are both written, and overlap",
                            all[earlier].label, all[n].label);
        }
    }
    return NDCL_OK;
}

static ndcl_status pack_scalar(const argument_list *list, int n, uint64_t *words)
{
    const int type = parameter_type(list->program, n);
    const scalar_value given = read_scalar(&list->of[n].view);
    scalar_value value = given;
    if (!fit_value(&value, type))
        return FAIL(NDCL_ERROR_TYPE, "%s is %s, which does not fit %s",
                    list->kernel->declared.parameters[n].label, format_value(given, 17).text,
                    describe_type(type)->name);

    uint64_t bits[2];
    store_value(bits, value, computed_type(type));
    memcpy(words, bits, describe_type(type)->width > 8 ? sizeof bits : sizeof *bits);
    return NDCL_OK;
}

// Packs the elements, and makes the view describe them there.
static void carry_elements(char *to, ndcl_array *host)
{
    const int64_t width = element_width(host), count = element_count(host);
    const char *from = (const char *)host->payload.host + host->offset * width;
    if (host->rank == 1 && host->strides[0] == 1) {
        memcpy(to, from, (size_t)(count * width));
        host->offset = 0;
        return;
    }
    transfer_plan plan;
    plan_transfer(&plan, host);
    pack_parcel(&plan, to, host);
    *host = plan.parcel;
}

// A whole host array that fits travels in the argument block. Any other is uploaded.
static ndcl_status place_host_array(op_call *call, argument_list *list, int n)
{
    const argument_place *place = &list->kernel->places[n];
    operand *array = &list->of[n];
    const int64_t bytes = element_count(&array->view) * element_width(&array->view);
    if (list->kernel->declared.parameters[n].is_mapped ||
        bytes > place->carried_words * (int64_t)sizeof *list->block)
        return bring_to_device(call, array);
    if (bytes) carry_elements((char *)&list->block[place->first_carried], &array->view);
    array->view.payload.host = &list->block[place->first_carried];
    return NDCL_OK;
}

static void pack_array(const argument_list *list, int n, uint64_t *words)
{
    const parameter *declared = &list->kernel->declared.parameters[n];
    const ndcl_array *view = &list->of[n].view;
    const int first = first_whole_axis(declared, view);
    *words++ = (uint64_t)view->offset;
    for (int axis = first; axis < first + declared->whole_axes; axis++) {
        *words++ = (uint64_t)view->shape[axis];
        *words++ = (uint64_t)view->strides[axis];
    }
}

static ndcl_status prepare_output(op_call *call, argument_list *list, int n)
{
    operand *output = &list->of[n];
    const int type = parameter_type(list->program, n);
    if (output->memory && call->held_as) return NDCL_OK;
    if (output->memory) {
        const bool is_converted = type != launched_type(list->program, n);
        return (is_converted ? defer_output : separate_from_output)(call, list, n);
    }
    const ndcl_array request = output->view;
    const result_spec result = {.type = type, .shape = list->shape};
    return take_output(call, list->kernel->declared.parameters[n].label, &request, &result, output);
}

ndcl_status bind_arguments(op_call *call, argument_list *list)
{
    TRY(bind_types(list));
    return bind_to_program(call, list);
}

ndcl_status bind_to_program(op_call *call, argument_list *list)
{
    const ndcl_kernel *kernel = list->kernel;
    const int count = kernel->declared.argument_count;
    TRY(bind_shape(list));
    TRY(check_outputs_apart(list));
    TRY(check_precision(call->stream, list->program));

    memset(list->block, 0, (size_t)kernel->words * sizeof *list->block);
    for (int n = 0; n < count; n++) {
        list->deferred[n].memory = NULL;
        if (is_written(&kernel->declared.parameters[n]) && !is_total(kernel, n))
            TRY(prepare_output(call, list, n));
    }
    for (int n = 0; n < count; n++) {
        uint64_t *words = &list->block[kernel->places[n].word];
        if (list->of[n].view.kind == NDCL_KIND_HOST) TRY(place_host_array(call, list, n));
        if (!list->of[n].memory) list->block[0] |= 1U << n;
        if (list->of[n].view.kind == NDCL_KIND_SCALAR)
            TRY(pack_scalar(list, n, words));
        else
            pack_array(list, n, words);
    }
    return kernel->checks_bounds ? begin_report(call, list) : NDCL_OK;
}

int64_t whole_reach(const argument_list *list)
{
    int64_t reach = 0;
    for (int n = 0; n < list->kernel->declared.argument_count; n++) {
        const ndcl_array *view = &list->of[n].view;
        if (!list->kernel->declared.parameters[n].whole_axes || !element_count(view)) continue;
        const extent span = extent_of(view);
        reach = larger(reach, span.last - span.first);
    }
    return reach;
}

buffer_list list_buffers(const argument_list *list)
{
    buffer_list buffers = {{0}};
    for (int n = 0; n < list->kernel->declared.argument_count; n++) {
        if (list->of[n].memory) buffers.at[list->kernel->places[n].buffer] = list->of[n].memory;
    }
    if (list->kernel->checks_bounds) buffers.at[list->kernel->buffers - 1] = list->report;
    return buffers;
}

ndcl_status deliver_outputs(op_call *call, const argument_list *list)
{
    if (list->kernel->checks_bounds) TRY(read_report(call, list));
    for (int n = 0; n < list->kernel->declared.argument_count; n++) {
        if (list->deferred[n].memory) TRY(copy_operand(call, &list->deferred[n], &list->of[n]));
    }
    return NDCL_OK;
}
