#include "scope/launch.h"

#include "families/copy/copy.h"
#include "families/map/map.h"
#include "families/map_reduce/map_reduce.h"
#include "scope/device_scopes.h"
#include "scope/numbering.h"
#include "view/compose.h"

// One run of a program. The arguments are in the order of its parameters.
typedef struct {
    op_call call;
    const trace *found;
    signature program;
    const held_reduction *reduction;
    int count;
    const term *leaves[MAX_PARAMETERS]; // Null for a parameter that reads none.
    int outputs[MAX_PARAMETERS];        // Which of the trace's a parameter writes, or -1.
    argument_list list;
    operand written[MAX_OUTPUTS];
} job;

static void broadcast_to(ndcl_array *view, const ndcl_shape *shape)
{
    if (!has_shape(view, shape)) *view = ndcl_broadcast(*view, *shape);
}

// The leaf as the kernel must walk it. Where strides cannot describe that, it is copied, so that
// the program is the same for any strides.
static ndcl_status fetch_leaf(job *run, const term *leaf, operand *input)
{
    *input = *leaf->source;
    if (!input->memory) return NDCL_OK;
    if (!input->memory->memory)
        return FAIL(NDCL_ERROR_HANDLE, "an input was never computed, because its scope failed");
    if (leaf->declared->whole_axes) return NDCL_OK;

    for (int next = leaf->route; next; next = run->found->routes[next].outer) {
        const route *through = &run->found->routes[next];
        broadcast_to(&input->view, through->base);
        if (compose_views(&input->view, through->view)) continue;
        TRY(set_aside(&run->call, input, input->view.type));
        compose_views(&input->view, through->view);
    }
    broadcast_to(&input->view, &run->found->shape);
    return NDCL_OK;
}

static bool is_same_array(const operand *a, const operand *b)
{
    return a->memory == b->memory && same_layout(&a->view, &b->view);
}

// A map sets aside the inputs that its output overlaps. But one array for the output is less than
// several for the inputs, and a reduction has no other way.
static bool needs_detour(const job *run, int output, const operand *target)
{
    const bool starts_as_copy =
        run->leaves[output] && !is_same_array(&run->list.of[output], target);
    int64_t overlapping = 0;
    for (int n = 0; n < run->count; n++) {
        const operand *input = &run->list.of[n];
        if (!run->leaves[n] || !input->memory || !operands_overlap(input, target)) continue;
        if (run->reduction || starts_as_copy) return true;
        if (is_same_array(input, target)) continue;
        const operand distinct = without_repeats(*input);
        overlapping += element_count(&distinct.view);
    }
    return overlapping > element_count(&target->view);
}

static ndcl_status place_output(job *run, int n, const trace_launch *launch, operand *placed)
{
    const int output = run->outputs[n];
    if (output < 0)
        return take_temporary(&run->call, type_at(&run->program, n), run->found->shape, placed);

    const ndcl_array *whole = &run->found->outputs[output].view;
    const operand *target = launch->targets[output];
    if (target && !needs_detour(run, n, target))
        *placed = *target;
    else
        TRY(take_temporary(&run->call, whole->type, ndcl_shape_of(*whole), placed));
    run->written[output] = *placed;
    return NDCL_OK;
}

// An output that is also read starts as a copy of its input, unless it is that already.
static ndcl_status begin_output(job *run, int n, operand placed)
{
    operand *argument = &run->list.of[n];
    if (run->leaves[n] && !is_same_array(&placed, argument)) {
        placed.view.type = argument->view.type;
        TRY(copy_operand(&run->call, &placed, argument));
    }
    *argument = placed;
    return NDCL_OK;
}

static ndcl_status gather_arguments(job *run, const trace_launch *launch)
{
    operand placed[MAX_PARAMETERS];
    int written[MAX_PARAMETERS], count = 0;
    for (int n = 0; n < run->count; n++) {
        if (run->leaves[n]) TRY(fetch_leaf(run, run->leaves[n], &run->list.of[n]));
        if (is_written(parameter_at(&run->program, n))) written[count++] = n;
    }
    for (int i = 0; i < count; i++)
        TRY(place_output(run, written[i], launch, &placed[i]));
    for (int i = 0; i < count; i++)
        TRY(begin_output(run, written[i], placed[i]));
    return NDCL_OK;
}

static ndcl_status run_reducing(job *run)
{
    const held_reduction *how = run->reduction;
    const reduction_job reduction = {.source.view =
                                         row_major(NDCL_KIND_DEVICE, NDCL_BOOL, run->found->shape),
                                     .axes = how->axes,
                                     .keeps_axes = how->keeps_axes,
                                     .arguments = how->arguments};
    if (run->program.kernel) {
        TRY(bind_arguments(&run->call, &run->list));
        return launch_computed(&run->call, &run->list, &reduction, how->finds_last);
    }
    const operand *result = &run->list.of[0], *source = &run->list.of[1];
    ndcl_array aligned = result->view;
    align_strides(&reduction, &result->view, aligned.strides);
    const reduce_request request = {
        run->program.operation, &aligned, &source->view, NULL, how->axes, how->arguments};
    return launch_passes(&run->call, &request, (buffer_list){{result->memory, source->memory}});
}

static ndcl_status run_program(job *run)
{
    operand *arguments = run->list.of;
    run->list.kernel = run->program.kernel;
    // Copies and shared programs pass on bits, whatever type they had.
    for (int n = 0; n < run->count; n++) {
        if (!arguments[n].memory) continue;
        if (run->program.kernel)
            arguments[n].view.type = parameter_type(run->program, n);
        else
            arguments[n].view.type =
                only_moves(&run->program) ? arguments[0].view.type : type_at(&run->program, n);
    }
    if (run->reduction) return run_reducing(run);
    if (run->program.kernel) return run_map(&run->call, &run->list);
    return copy_operand(&run->call, &arguments[0], &arguments[1]);
}

static ndcl_status run_job(job *run, const backlog *held, const trace_launch *launch)
{
    const trace *found = run->found;
    TRY(gather_arguments(run, launch));
    TRY(run_program(run));
    for (int n = 0; n < found->output_count; n++) {
        const operand *target = launch->targets[n];
        if (target && target->memory != run->written[n].memory)
            TRY(copy_operand(&run->call, target, &run->written[n]));
    }
    TRY(run_steps(&run->call));

    // The application has seen the stream's work end, and may use these arrays on any other.
    for (int step = 0; step < found->step_count; step++) {
        if (found->steps[step].call->from.serial >= held->overdue_before) continue;
        TRY(await_queue(&held->stream->queue));
        break;
    }
    for (int n = 0; n < found->output_count; n++) {
        if (!launch->targets[n]) keep_promise(found->outputs[n].memory, run->written[n].memory);
    }
    return NDCL_OK;
}

static ndcl_status launch_job(job *run, const backlog *held, const trace_launch *launch)
{
    ndcl_status status = begin_call(&run->call, held->stream->handle);
    run->call.handle = NULL; // The failure is that of the call that needs this one.
    if (!status) status = run_job(run, held, launch);
    return blame_number(launch->from, end_call(&run->call, launch->from->function, status));
}

static void set_up_one_call(job *run, const traced_step *only)
{
    const trace *found = run->found;
    const int type = found->outputs[0].view.type;
    run->program = only ? only->call->program : copy_signature(type, type);
    run->count = only ? only->call->count : 2;
    for (int n = 0; n < run->count; n++) {
        const bool reads = parameter_at(&run->program, n)->role != ROLE_OUT;
        run->leaves[n] =
            reads ? skip_moves(found, only ? only->inputs[n] : found->output_terms[0]) : NULL;
        run->outputs[n] = -1;
    }
    for (int output = 0; output < found->output_count; output++) {
        const term *value = skip_moves(found, found->output_terms[output]);
        run->outputs[only && value->source ? output_of(value->source->memory) : 0] = output;
    }
}

static void set_up_chain(job *run, const ndcl_kernel *kernel)
{
    const int zero = run->found->output_count;
    run->program = kernel_signature(kernel, NULL);
    run->count = kernel->declared.argument_count;
    for (int n = 0; n <= zero; n++) {
        run->leaves[n] = NULL;
        run->outputs[n] = n;
    }
    run->list.of[zero] = (operand){ndcl_integer(0), NULL};
}

// A built-in reduction cannot go on from an earlier launch, so its axes must fit in one. And it
// takes its shape from an input that is seen one element at a time.
static const char *check_reduction_fits(const job *run)
{
    const ndcl_kernel *kernel = run->program.kernel;
    if (__builtin_popcount(run->reduction->axes) >= kernel->most_axes)
        return "the reduction has too many axes for so many inputs";
    for (int n = 1; n < run->count; n++) {
        if (is_plain(&kernel->declared.parameters[n])) return NULL;
    }
    return "the reduction would have no array to run over";
}

static const char *explain_refusal(ndcl_status status)
{
    if (status == NDCL_ERROR_NOT_CACHED) return "its program is not in the cache";
    if (status == NDCL_ERROR_COMPILE) return "its program does not compile";
    return status == NDCL_ERROR_UNSUPPORTED ? "the device cannot run its program" : NULL;
}

static void log_chain(logger log, const job *run)
{
    const chain *all = run->program.kernel->chain;
    char names[512];
    size_t used = 0;
    for (int number = 1; number <= all->statement_count && used < sizeof names; number++)
        used += (size_t)snprintf(names + used, sizeof names - used, " %s",
                                 name_signature(statement_at(all, number)->program).text);
    LOG_DEBUG(log, "%s: fused %d calls into %d statements with %d output%s:%s",
              name_signature(run->program).text, run->found->step_count, all->statement_count,
              run->found->output_count, run->found->output_count > 1 ? "s" : "", used ? names : "");
}

static ndcl_status launch_known(job *run, const backlog *held, known_chain *known,
                                trace_launch *launch)
{
    launch->only_last = !known->kernel;
    if ((launch->refusal = known->refusal) || !known->kernel) return NDCL_OK;
    set_up_chain(run, known->kernel);
    if (run->reduction && (launch->refusal = check_reduction_fits(run))) {
        launch->only_last = true;
        return NDCL_OK;
    }

    const logger log = log_of(held->stream->device->programs);
    const saved_message earlier = save_message();
    const ndcl_status status = launch_job(run, held, launch);
    if (!status && log.level >= NDCL_LOG_DEBUG) log_chain(log, run);
    if (!(launch->refusal = explain_refusal(status))) return status;
    LOG_INFO(log, "%s: its calls run one by one: %s", name_signature(run->program).text,
             ndcl_last_error());
    known->refusal = launch->refusal;
    restore_message(&earlier);
    return NDCL_OK;
}

ndcl_status launch_trace(const backlog *held, trace_launch *launch)
{
    job run;
    run.found = held->trace;
    const held_call *maker = run.found->outputs[0].memory->maker;
    run.reduction = maker && maker->reduces ? &maker->reduction : NULL;
    const traced_step *only = NULL;
    if (is_one_call(run.found, &only)) {
        set_up_one_call(&run, only);
        return launch_job(&run, held, launch);
    }

    chain wanted;
    known_chain *known;
    device_state *device = held->stream->device;
    number_trace(run.found, &wanted, run.leaves);
    TRY(blame_call(launch->from,
                   borrow_chain(&device->scopes->known, device->programs, &wanted, &known)));
    const ndcl_status status = launch_known(&run, held, known, launch);
    return_chain(&device->scopes->known, known);
    return status;
}
