// An OpenCL application has ndcl reverse the rows of its own buffer, on its own queue, and times
// it. Build it with: cc opencl.c -lndcl -lOpenCL
#define CL_TARGET_OPENCL_VERSION 120
#include <ndcl_opencl.h>
#include <stdio.h>

static ndcl_status reverse_rows(ndcl_device *device, cl_command_queue queue, cl_mem memory,
                                double *ms)
{
    const ndcl_event_options timed = {sizeof timed, .timed = 1};
    ndcl_stream *stream = NULL;
    ndcl_event *start = NULL, *end = NULL;
    ndcl_array matrix = {0};

    ndcl_status status = ndcl_adopt_queue(device, &stream, queue);
    if (!status)
        status = ndcl_adopt_buffer(stream, &matrix, memory, 0, NDCL_F32, NDCL_SHAPE(2, 3), NULL);
    if (!status) status = ndcl_record_event(stream, &start, &timed);
    if (!status) status = ndcl_reverse(stream, matrix, NDCL_AXES(1));
    if (!status) status = ndcl_record_event(stream, &end, &timed);
    if (!status) status = ndcl_elapsed_ms(start, end, ms);

    ndcl_destroy_event(start);
    ndcl_destroy_event(end);
    ndcl_release(&matrix);
    ndcl_destroy_stream(stream);
    return status;
}

int main(void)
{
    float values[2][3] = {{1, 2, 3}, {4, 5, 6}};
    cl_platform_id platform = NULL;
    cl_device_id id = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL)) return 1;
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);

    double ms = 0;
    ndcl_device *device = NULL;
    ndcl_status status = ndcl_adopt_context(NULL, &device, context, id);
    if (!status) status = reverse_rows(device, queue, memory, &ms);
    ndcl_close(device);
    if (status) {
        fprintf(stderr, "%s\n", ndcl_last_error());
        return 1;
    }

    clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    printf("%g %g %g, in %.3f ms\n", values[1][0], values[1][1], values[1][2], ms);
    clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
