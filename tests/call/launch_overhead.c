// Prints what ndcl adds to a launch, for each strategy of the GPU's kernels. It is a benchmark,
// kept here since it needs the library's insides.
//
// "raw" sets the arguments and queues the kernel of a finished plan, and "ndcl" is the whole public
// call. Their difference is noisy, so "alone" times the call again with the driver's part cut out
// by the linker.
#include "base/os.h"
#include "families/copy/plan.h"
#include "families/reduce/plan.h"
#include "families/reverse/plan.h"
#include "families/turn/plan.h"
#include "support/arrays/model.h"
#include "support/devices/inside.h"
#include "support/devices/measuring.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <ndcl_scope.h>
#include <stdio.h>

enum { CALLS = 100, BATCHES = 51, ELEMENTS = 1 << 16 };

static _Thread_local bool skips_driver;

__typeof__(clSetKernelArg) __real_clSetKernelArg, __wrap_clSetKernelArg;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel, __wrap_clEnqueueNDRangeKernel;

cl_int __wrap_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return skips_driver ? CL_SUCCESS : __real_clSetKernelArg(kernel, index, size, value);
}

// NOLINTNEXTLINE(readability-function-size): the parameters are OpenCL's.
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint count, const cl_event *after, cl_event *event)
{
    if (skips_driver) return CL_SUCCESS;
    return __real_clEnqueueNDRangeKernel(queue, kernel, rank, offset, items, group, count, after,
                                         event);
}

typedef enum { COPY, REVERSE, SUM } operation;

typedef struct {
    const char *name;
    ndcl_array target, source; // Those of a reverse and a sum have one rank, and differ in `axis`.
    operation what;
    int axis;
} subject;

static ndcl_stream *stream;

static void plan_subject(launch_plan *plan, const subject *s)
{
    const device_traits *traits = traits_behind(stream);
    if (s->what == SUM) {
        reduce_plan stages;
        const reduce_request request = {NDCL_SUM, &s->target, &s->source,
                                        .axes = only_axis(s->axis)};
        plan_reduce(&stages, &request, 0, traits);
        if (stages.merge.groups) fail_case("%s takes two launches", s->name);
        *plan = stages.first;
    } else if (s->what == REVERSE) {
        plan_reverse(plan, &s->target, &s->source, traits);
    } else if (s->target.payload.handle != s->source.payload.handle) {
        plan_copy(plan, &s->target, &s->source, traits);
    } else if (!plan_turn(plan, &s->target, &s->source, traits)) {
        fail_case("%s is not a turn", s->name);
    }
}

static void call_ndcl(const subject *s)
{
    const ndcl_axes axes = NDCL_AXES(s->axis);
    const ndcl_reduce_options options = {.size = sizeof options, .keep_axes = 1};
    ndcl_status status = NDCL_OK;
    for (int i = 0; i < CALLS && !status; i++) {
        if (s->what == SUM)
            status = ndcl_reduce(stream, s->target, NDCL_SUM, s->source, axes, &options);
        else if (s->what == REVERSE)
            status = ndcl_reverse(stream, s->target, axes);
        else
            status = ndcl_copy(stream, s->target, s->source);
    }
    expect_ok(status);
}

static void call_opencl(const subject *s, const launch_plan *plan)
{
    program *loaded;
    expect_ok(get_program(stream_behind(stream)->device->programs, plan->program, &loaded));
    const kernel_spec spec = loaded->specs.kernel[plan->kernel];
    cl_kernel kernel = loaded->kernels[plan->kernel];
    cl_mem memory[MAX_KERNEL_BUFFERS] = {memory_behind(s->target), memory_behind(s->source)};
    const size_t items = (size_t)plan->groups * spec.group_size;

    cl_int code = CL_SUCCESS;
    for (int i = 0; i < CALLS && !code; i++) {
        for (int k = 0; k < spec.buffers; k++)
            code |= clSetKernelArg(kernel, (cl_uint)k, sizeof(cl_mem), &memory[k]);
        code |=
            clSetKernelArg(kernel, (cl_uint)spec.buffers, spec.parameter_bytes, plan->parameters);
        code |= clEnqueueNDRangeKernel(stream_behind(stream)->queue.id, kernel, 1, NULL, &items,
                                       &spec.group_size, 0, NULL, NULL);
    }
    if (code) fail_case("a raw launch of %s failed", s->name);
}

static void measure(const subject *s)
{
    enum { RAW, NDCL, ALONE, WAYS };
    launch_plan plan;
    plan_subject(&plan, s);

    double us[WAYS][BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        for (int way = 0; way < WAYS; way++) {
            skips_driver = way == ALONE;
            const double start = os_now_ms();
            if (way == RAW)
                call_opencl(s, &plan);
            else
                call_ndcl(s);
            us[way][batch] = (os_now_ms() - start) * 1e3 / CALLS;
            skips_driver = false;
            expect_ok(ndcl_wait(stream));
        }
    }
    const double raw = median_of(us[RAW], BATCHES), whole = median_of(us[NDCL], BATCHES);
    printf("%-22s%-12s%8.2f%8.2f%8.2f%8.2f\n", s->name, plan.strategy, raw, whole, whole - raw,
           median_of(us[ALONE], BATCHES));
}

// Nothing is kept, so the scope's end only drops the calls.
static void measure_holding(ndcl_array x)
{
    enum { HELD = 64 };
    double holding[BATCHES], dropping[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        ndcl_stream *scope;
        ndcl_array y = x;
        expect_ok(ndcl_begin_scope(stream, &scope, NULL));
        const double start = os_now_ms();
        for (int i = 0; i < HELD; i++)
            ndcl_apply(scope, ndcl_new(&y), NDCL_ADD, NDCL_ARGS(y, x), NULL);
        const double held = os_now_ms();
        expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
        holding[batch] = (held - start) * 1e3 / HELD;
        dropping[batch] = (os_now_ms() - held) * 1e3 / HELD;
    }
    printf("a scope holds an addition back in %.2f, and drops it in %.2f\n",
           median_of(holding, BATCHES), median_of(dropping, BATCHES));
}

static ndcl_array from, to;

static ndcl_array shaped(ndcl_array memory, ndcl_shape shape)
{
    return ndcl_reshape(ndcl_slice(memory, 0, 0, shape_count(shape), 1), shape);
}

static subject copy_of(const char *name, ndcl_array source)
{
    return (subject){name, shaped(to, ndcl_shape_of(source)), source, COPY, 0};
}

static subject permutation(const char *name, ndcl_shape shape, ndcl_axes order)
{
    return copy_of(name, ndcl_permute(shaped(from, shape), order));
}

int main(void)
{
    ndcl_device *device = open_with((ndcl_open_options){.kernel_shape = NDCL_KERNELS_GPU});
    stream = ndcl_default_stream(device);
    const ndcl_array zeros =
        ndcl_broadcast(ndcl_host(&(float){0}, NDCL_F32, NDCL_RANK_0), NDCL_SHAPE(ELEMENTS));
    expect_ok(ndcl_upload(stream, ndcl_new(&from), zeros));
    expect_ok(ndcl_upload(stream, ndcl_new(&to), zeros));

    const ndcl_array square = shaped(from, NDCL_SHAPE(64, 64));
    const subject subjects[] = {
        copy_of("copy", square),
        copy_of("copy flipped", ndcl_flip(square, NDCL_AXES(0))),
        {"copy with gaps", ndcl_slice(to, 0, 0, 2048, 2), shaped(from, NDCL_SHAPE(1024)), COPY, 0},
        permutation("transpose", NDCL_SHAPE(64, 64), NDCL_AXES(1, 0)),
        permutation("transpose 4x4", NDCL_SHAPE(256, 4, 4), NDCL_AXES(0, 2, 1)),
        permutation("permute images", NDCL_SHAPE(2, 32, 32, 3), NDCL_AXES(0, 3, 1, 2)),
        permutation("permute rank 6", NDCL_SHAPE(5, 5, 5, 5, 5, 5), NDCL_AXES(5, 3, 1, 0, 4, 2)),
        {"rot90 in place", square, ndcl_rot90(square, 1, 0, 1), COPY, 0},
        {"reverse", square, ndcl_flip(square, NDCL_AXES(1)), REVERSE, 1},
        {"sum rows", shaped(to, NDCL_SHAPE(64, 1)), square, SUM, 1},
        {"sum columns", shaped(to, NDCL_SHAPE(1, 64)), square, SUM, 0},
    };
    printf("%s: median microseconds a call\n%-22s%-12s%8s%8s%8s%8s\n",
           device_behind(device)->physical.info.name, "", "strategy", "raw", "ndcl", "added",
           "alone");
    for (int i = 0; i < LENGTH_OF(subjects); i++)
        measure(&subjects[i]);
    measure_holding(square);
    ndcl_close(device);
    return 0;
}
