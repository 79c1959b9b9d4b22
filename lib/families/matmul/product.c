#include "families/matmul/product.h"

#include "device/errors.h"
#include "families/matmul/align.h"
#include "families/matmul/clblast/library.h"
#include "families/matmul/plan.h"

#include <ndcl_blas.h>

static ndcl_status run_own_kernels(op_call *call, const product_form *job, buffer_list buffers)
{
    matmul_plan plan;
    plan_matmul(&plan, job, traits_of(call->stream));
    if (!plan.partial_bytes) return add_step(call, &plan.multiply, buffers);

    buffer *partials;
    TRY(take_scratch(call, plan.partial_bytes, &partials));
    buffers.at[SCRATCH_BUFFER] = partials;
    TRY(add_step(call, &plan.multiply, buffers));
    return add_step(call, &plan.merge, buffers);
}

// CLBlast's gemv multiplies the target by beta even if that is zero, which would keep a NaN.
static ndcl_status clear_for_gemv(op_call *call, const product_form *job, buffer_list buffers)
{
    if (job->routine != BLAS_GEMV || job->scale.adds) return NDCL_OK;
    product_form nothing = *job;
    nothing.terms = (layout_axis){0};
    nothing.scale.scales = false;
    return run_own_kernels(call, &nothing, buffers);
}

// Room for CLBlast's padded copies. Returns false if there is none, with the message unchanged.
static bool take_room(op_call *call, size_t bytes, buffer_list *buffers)
{
    const saved_message earlier = save_message();
    buffer *room = NULL;
    const bool has_room = !bytes || !take_scratch(call, (int64_t)bytes, &room);
    if (!has_room) restore_message(&earlier);
    buffers->at[SCRATCH_BUFFER] = room;
    return has_room;
}

static ndcl_status add_recorded_steps(op_call *call, program *owner, const recording *launches,
                                      const buffer_list *buffers)
{
    cl_mem memory[STAND_IN_BUFFERS];
    int64_t bytes = 0;
    for (int i = 0; i < STAND_IN_BUFFERS; i++) {
        memory[i] = buffers->at[i] ? buffers->at[i]->memory : NULL;
        bytes += buffers->at[i] ? buffers->at[i]->bytes : 0;
    }
    kernel_step made[MAX_RECORDED_LAUNCHES];
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&owner->launching);
    for (int i = 0; i < launches->count && !code; i++)
        code = replay_launch(&made[i], &owner->named, &launches->launches[i], memory);
    pthread_mutex_unlock(&owner->launching);
    TRY(check_cl("launch a kernel", code));

    for (int i = 0; i < launches->count; i++)
        TRY(add_ready_step(&call->steps, call->stream, owner, &made[i], bytes));
    return NDCL_OK;
}

static ndcl_status run_one_matrix(op_call *call, const product_form *job, const blas_call *planned,
                                  buffer_list buffers)
{
    product_form single = *job;
    single.batch = (layout){.count = 1};
    for (int column = 0; column < COLUMNS; column++)
        single.batch.offset[column] = planned->of[column].offset;
    return run_own_kernels(call, &single, buffers);
}

typedef enum { LAUNCHED, NO_ROOM, BROKEN } blas_outcome;

// Only the last of CLBlast's launches writes the target, so that is intact unless all are made.
// They are launched at once and alone, so that a failure is known to be CLBlast's.
static blas_outcome try_blas(op_call *call, const blas_call *planned, program *loaded,
                             buffer_list *buffers)
{
    device_state *device = call->stream->device;
    const saved_message earlier = save_message();
    recording launches;
    ndcl_status status = record_blas_call(&device->physical, planned, &launches);
    if (!status && !take_room(call, launches.scratch_bytes, buffers)) return NO_ROOM;
    if (!status) status = add_recorded_steps(call, loaded, &launches, buffers);
    if (!status) status = run_steps(call);
    if (!status) return LAUNCHED;

    call->steps.used = 0;
    blame(name_signature(planned->program).text, status);
    excuse_library(device->programs, planned->program, &earlier);
    return BROKEN;
}

// Our own kernels need no copies, so they take any matrix for which memory is short. Once CLBlast
// has failed, they take all the rest.
static ndcl_status run_blas(op_call *call, const product_form *job, blas_call *planned,
                            program *loaded, buffer_list buffers)
{
    TRY(clear_for_gemv(call, job, buffers));
    TRY(run_steps(call));
    const int held = call->held_count;
    blas_outcome outcome = LAUNCHED;
    for (int64_t index = 0; index < job->batch.count; index++) {
        move_to_matrix(planned, job, index);
        if (outcome != BROKEN) outcome = try_blas(call, planned, loaded, &buffers);
        if (outcome != LAUNCHED) TRY(run_one_matrix(call, job, planned, buffers));
        TRY(run_and_let_go(call, held));
    }
    return NDCL_OK;
}

static bool goes_to_blas(blas_call *planned, const product_form *job, int64_t kernels,
                         const device_traits *traits)
{
    return plan_blas(planned, job, traits) &&
           (kernels == NDCL_MATMUL_CLBLAST || suits_blas(planned, traits));
}

// Where some shape would go to CLBlast, both programs are loaded whichever is used, so that no
// later shape has to wait for one.
ndcl_status run_product(op_call *call, const product_request *request, int64_t kernels,
                        const operand *target, const operand *a, const operand *b)
{
    const device_traits *traits = traits_of(call->stream);
    product_form job;
    operand factors[] = {*a, *b};
    product_request given = *request;
    given.operands[TARGET] = &target->view;
    given.operands[LEFT] = &factors[0].view;
    given.operands[RIGHT] = &factors[1].view;
    lay_out_product(&job, &given);
    if (uses_tensor_cores(job.type, MATMUL_HALVES, traits)) {
        TRY(align_factors(call, &job, &factors[job.is_exchanged], &factors[!job.is_exchanged]));
        lay_out_product(&job, &given);
    }
    const buffer_list buffers = {
        {target->memory, factors[job.is_exchanged].memory, factors[!job.is_exchanged].memory}};

    if (job.routine == OWN_KERNELS || kernels == NDCL_MATMUL_OWN)
        return run_own_kernels(call, &job, buffers);

    program_set *programs = call->stream->device->programs;
    const signature routine = matmul_signature(job.routine, job.type);
    if (kernels == NDCL_MATMUL_DEFAULT && !favours_blas(routine, traits)) {
        foresee_program(programs, routine); // A manifest serves other devices too.
        return run_own_kernels(call, &job, buffers);
    }
    program *theirs, *ours;
    blas_call planned;
    TRY(get_program(programs, routine, &theirs));
    if (!theirs || !goes_to_blas(&planned, &job, kernels, traits))
        return run_own_kernels(call, &job, buffers);

    signature own = matmul_signature(OWN_KERNELS, job.type);
    own.wide = traits->always_wide && traits->shape == SHAPE_GPU;
    TRY(get_program(programs, own, &ours));
    return run_blas(call, &job, &planned, theirs, buffers);
}
