// The elementwise functions: choose a type, bring the inputs to it, and run a built-in map.
#include "base/sized.h"
#include "call/hold.h"
#include "call/namesakes.h"
#include "families/copy/copy.h"
#include "families/elementwise/builtin.h"
#include "families/map/promoted.h"
#include "families/reduce/outcomes.h"
#include "transfer/host_input.h"
#include "view/promotion.h"
#include "view/scalar.h"

static const char *const input_names[MAX_FUNCTION_INPUTS] = {"inputs[0]", "inputs[1]", "inputs[2]"};

typedef struct {
    int function;
    const function_info *info;
    int count;
    operand inputs[MAX_FUNCTION_INPUTS];
    int types[MAX_FUNCTION_INPUTS]; // That the inputs are converted to.
    ndcl_shape shape;
    builtin_job job;
} application;

static ndcl_status take_inputs(op_call *call, application *work, const ndcl_array *views)
{
    work->shape.rank = 0;
    for (int i = 0; i < work->count && i < MAX_FUNCTION_INPUTS; i++) {
        if (views[i].kind == NDCL_KIND_SCALAR) {
            TRY(check_scalar(input_names[i], &views[i]));
            work->inputs[i] = (operand){views[i], NULL};
        } else {
            TRY(take_any_input(call, input_names[i], &views[i], &work->inputs[i]));
            TRY(meet_shape(&work->shape, input_names[i], &views[i]));
        }
    }
    return NDCL_OK;
}

static bool is_truth(const application *work, int input)
{
    return work->info->others == TAKES_AS_TRUTHS || (work->info->form == FORM_WHERE && input == 0);
}

static ndcl_status check_asked_type(const application *work, int asked)
{
    TRY(check_type("options.type", asked));
    const char *name = describe_type(asked)->name;
    if (!is_among(asked, work->info->classes))
        return FAIL(NDCL_ERROR_TYPE, "options.type is %s, which it does not compute in", name);
    for (int i = 0; i < work->count; i++) {
        const ndcl_array *input = &work->inputs[i].view;
        if (!is_truth(work, i) && !is_weak(input) && !casts_within_kind(input->type, asked))
            return FAIL(NDCL_ERROR_TYPE,
                        "%s is %s, but options.type is %s; only ndcl_copy casts that way",
                        input_names[i], describe_type(input->type)->name, name);
    }
    return NDCL_OK;
}

static ndcl_status choose_types(application *work, const ndcl_array *views, int asked)
{
    if (asked) TRY(check_asked_type(work, asked));
    const int type = asked ? asked : choose_computing_type(work->function, views);
    if (!type) {
        const int common = common_type(views, work->count);
        return FAIL(NDCL_ERROR_TYPE, "it is not defined for %s%s", describe_type(common)->name,
                    common == views[0].type ? "" : ", the inputs' common type");
    }
    for (int i = 0; i < work->count; i++)
        work->types[i] = is_truth(work, i) ? NDCL_BOOL : type;
    work->job = (builtin_job){map_of_function(work->function, type), type,
                              function_result_type(work->function, type), .inputs = work->inputs};
    return NDCL_OK;
}

// 0 if an integer scalar is within the type's range, else the side that it is out on.
static int side_of_range(const ndcl_array *scalar, int type)
{
    scalar_value value = read_scalar(scalar);
    if (fit_value(&value, type)) return 0;
    return value.real < 0 ? -1 : 1;
}

static int swap_inputs(application *work, int outcomes)
{
    const operand first = work->inputs[0];
    work->inputs[0] = work->inputs[1];
    work->inputs[1] = first;
    const bool is_lopsided = !(outcomes & IF_LESS) != !(outcomes & IF_GREATER);
    return is_lopsided ? outcomes ^ (IF_LESS | IF_GREATER) : outcomes;
}

// Integers are compared by value, even where no type holds both. Returns the outcomes to accept.
static int compare_integers(application *work, int outcomes)
{
    const ndcl_array *x = &work->inputs[0].view, *y = &work->inputs[1].view;
    if (x->kind == NDCL_KIND_SCALAR && y->kind != NDCL_KIND_SCALAR)
        outcomes = swap_inputs(work, outcomes);

    if (y->kind == NDCL_KIND_SCALAR) {
        work->job.computing = work->types[0] = work->types[1] = x->type;
        const int side = side_of_range(y, x->type);
        if (!side) return outcomes;
        work->inputs[1] = zero_operand(x->type);
        return as_if(outcomes, side < 0 ? IF_GREATER : IF_LESS);
    }
    if (!is_inexact(work->job.computing)) return outcomes;

    work->job.map = MAP_COMPARE_SIGNS;
    work->types[0] = NDCL_I64;
    work->types[1] = NDCL_U64;
    return x->type == NDCL_U64 ? swap_inputs(work, outcomes) : outcomes;
}

static void set_up_comparison(application *work, bool is_type_asked)
{
    static const ndcl_comparison comparisons[] = {
        [NDCL_EQUAL] = NDCL_EQ,      [NDCL_NOT_EQUAL] = NDCL_NE, [NDCL_LESS] = NDCL_LT,
        [NDCL_LESS_EQUAL] = NDCL_LE, [NDCL_GREATER] = NDCL_GT,   [NDCL_GREATER_EQUAL] = NDCL_GE,
    };
    int outcomes = accepted_outcomes(comparisons[work->function]);
    if (!is_type_asked && !is_inexact(work->inputs[0].view.type) &&
        !is_inexact(work->inputs[1].view.type))
        outcomes = compare_integers(work, outcomes);
    work->inputs[2] = scalar_operand(NDCL_U8, &(uint8_t){(uint8_t)outcomes});
}

// A bound that no integer of the type reaches is no bound, and so no error.
static void relax_bounds(application *work)
{
    const int type = work->job.computing;
    const uint64_t lowest = (uint64_t)is_among(type, SIGNEDS)
                            << (8 * describe_type(type)->width - 1);
    operand *low = &work->inputs[1], *high = &work->inputs[2];
    if (is_weak(&low->view) && side_of_range(&low->view, type) < 0)
        *low = scalar_operand(type, &lowest);
    if (is_weak(&high->view) && side_of_range(&high->view, type) > 0)
        *high = scalar_operand(type, &(uint64_t){~lowest});
}

// In a scope, a conversion is a call of its own, which is then fused.
static ndcl_status convert_array(op_call *call, application *work, int i)
{
    operand *input = &work->inputs[i];
    const int from = input->view.type, to = work->types[i];
    if (from == to) return NDCL_OK;
    if (call->held_as ||
        !reads_as(builtin_signature(work->job.map, work->job.computing), 1 + i, from, to))
        return convert_operand(call, input, to);

    foresee_program(call->stream->device->programs, copy_signature(from, to)); // A scope casts it.
    work->job.promoted |= 2U << i;
    return NDCL_OK;
}

static ndcl_status convert_input(op_call *call, application *work, int i)
{
    operand *input = &work->inputs[i];
    TRY(bring_to_device(call, input));
    if (input->memory) return convert_array(call, work, i);
    if (!is_truth(work, i)) return convert_scalar(input_names[i], &input->view, work->types[i]);

    const scalar_value value = read_scalar(&input->view);
    *input = scalar_operand(NDCL_BOOL, &(bool){value.real != 0 || value.imaginary != 0});
    return NDCL_OK;
}

// The result is the input, or is the same for every input.
static void set_up_fill(application *work)
{
    const int type = work->job.computing;
    work->job.computing = work->job.result;
    if (is_among(type, work->info->keeps)) return;
    work->types[0] = work->job.result;
    work->inputs[0] = (operand){ndcl_integer(is_among(type, work->info->affirms)), NULL};
}

static ndcl_status apply(op_call *call, const ndcl_array *destination, application *work,
                         const ndcl_array *views, const ndcl_apply_options *given)
{
    ndcl_apply_options options;
    if (work->count != count_inputs(work->function))
        return FAIL(NDCL_ERROR_ARGUMENT, "count is %d, but it takes %d", work->count,
                    count_inputs(work->function));
    TRY(check_pointer("inputs", views));
    TRY(READ_UNRESERVED(&options, given));
    TRY(take_inputs(call, work, views));
    TRY(choose_types(work, views, options.type));

    const builtin_job *job = &work->job;
    if (job->map == MAP_FILL) set_up_fill(work);
    if (job->map == MAP_COMPARE) set_up_comparison(work, options.type);
    if (job->map == NDCL_CLIP && is_among(job->computing, INTEGERS)) relax_bounds(work);
    TRY(check_precision(call->stream, builtin_signature(job->map, job->computing)));

    operand target;
    const result_spec result = {.type = job->result, .shape = work->shape};
    TRY(take_output(call, "destination", destination, &result, &target));
    for (int i = 0; i < work->count; i++)
        TRY(convert_input(call, work, i));
    return run_builtin(call, job, &target);
}

ndcl_status ndcl_apply(ndcl_stream *stream, ndcl_array destination, ndcl_function function,
                       int count, const ndcl_array *inputs, const ndcl_apply_options *options)
{
    op_call call;
    ndcl_status status = begin_call(&call, stream);
    may_hold_back(&call, __func__);
    if (!status && !is_function((int)function)) status = refuse_constant(A_FUNCTION, (int)function);
    if (!status) {
        application work = {(int)function, describe_function((int)function), .count = count};
        status = blame(work.info->name, apply(&call, &destination, &work, inputs, options));
    }
    return end_call(&call, __func__, status);
}
