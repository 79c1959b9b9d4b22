// The jobs that run maps of the benchmark's own, and the empty launch that the smallest is set
// beside.
#include "bench/jobs/reference.h"

#include <ndcl_kernel.h>
#include <ndcl_opencl.h>

static const float weights[] = {0.5F, 0.25F, 0.125F, 2};
#define TOTAL_WEIGHT 2.875

static ndcl_status add_scaled(ndcl_stream *stream, ndcl_array u, float a, ndcl_array x)
{
    static const ndcl_kernel *kernel;
    const ndcl_status status =
        kernel ? NDCL_OK
               : ndcl_define_map(&kernel, "axpy(inout T u, T a, in T x)", "u += a * x;", NULL);
    return status ? status : ndcl_call(stream, kernel, NDCL_ARGS(u, ndcl_real(a), x));
}

static ndcl_status axpy(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                        const workload *work)
{
    return add_scaled(stream, destination, (float)work->job->weight, source);
}

static ndcl_status add(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                       const workload *work)
{
    static const ndcl_kernel *kernel;
    ndcl_array other = destination;
    other.payload = source.payload;
    other.offset = source.offset + count_elements(work->shape);
    const ndcl_status status =
        kernel ? NDCL_OK
               : ndcl_define_map(&kernel, "add(out T z, in T x, in T y)", "z = x + y;", NULL);
    return status ? status : ndcl_call(stream, kernel, NDCL_ARGS(destination, other, source));
}

static ndcl_status mix(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                       const workload *work)
{
    static const ndcl_kernel *kernel;
    static ndcl_array all;
    ndcl_status status = NDCL_OK;
    if (!kernel) {
        status = ndcl_define_map(&kernel, "mix(inout T u, in T a[:], in T x)",
                                 "for (long i = 0; i < len(a); i++) u += at(a, i) * x;", NULL);
        all = ndcl_host(weights, NDCL_F32, NDCL_SHAPE(COUNT_OF(weights)));
    }
    if (!status) status = ndcl_call(stream, kernel, NDCL_ARGS(destination, all, source));
    return status || !work->job->waits ? status : ndcl_wait(stream);
}

static ndcl_status mix_in_a_loop(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                 const workload *work)
{
    (void)work;
    ndcl_status status = NDCL_OK;
    for (size_t i = 0; i < COUNT_OF(weights) && !status; i++)
        status = add_scaled(stream, destination, weights[i], source);
    return status ? status : ndcl_wait(stream);
}

// It takes the map's buffers, for each of which a driver has work to do at a launch.
static cl_kernel build_empty_kernel(ndcl_array destination, ndcl_array source)
{
    const char *text = "kernel void nothing(global float *u, global float *x) {}";
    cl_mem memory[2] = {0};
    cl_context context = NULL;
    ndcl_get_cl_buffer(destination, &memory[0], NULL);
    ndcl_get_cl_buffer(source, &memory[1], NULL);
    clGetMemObjectInfo(memory[0], CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);

    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "nothing", NULL);
    clReleaseProgram(program);
    for (cl_uint i = 0; i < COUNT_OF(memory); i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), &memory[i]);
    return kernel;
}

// Straight through OpenCL, so that none of the library's own costs hide in it.
static ndcl_status launch_nothing(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                  const workload *work)
{
    (void)work;
    static cl_kernel kernel;
    cl_command_queue queue;
    const ndcl_status status = ndcl_get_cl_queue(stream, &queue);
    if (status) return status;
    if (!kernel) kernel = build_empty_kernel(destination, source);

    const size_t one = 1;
    cl_int code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (!code) code = clFinish(queue);
    if (code) print_error("the empty launch failed with OpenCL error %d", code);
    return code ? NDCL_ERROR_DRIVER : NDCL_OK;
}

#define ACCUMULATES(total) shape_of_source, is_accumulated, .route = ACCUMULATING, .weight = (total)

const job add_job = {"add", add, shape_of_source, is_added, .has_second_input = true};
const job axpy_job = {"axpy", axpy, ACCUMULATES(0.5)};
const job mix_job = {"mix", mix, ACCUMULATES(TOTAL_WEIGHT)};
const job fused_job = {"mix", mix, ACCUMULATES(TOTAL_WEIGHT), .waits = true};
const job loop_job = {"mix-loop", mix_in_a_loop, ACCUMULATES(TOTAL_WEIGHT), .waits = true};
const job empty_job = {"nothing", launch_nothing, ACCUMULATES(0), .waits = true};
