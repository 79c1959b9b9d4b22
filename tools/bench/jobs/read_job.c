// The fastest kernels that we know which only read. Each sums the rows of an aligned matrix of f32,
// since a result must show that it read them.
#include "bench/jobs/reference.h"

#include <ndcl_kernel.h>
#include <ndcl_opencl.h>

enum { GPU_GROUP = 256, CPU_ITEMS = 256 };

// Only the elements of a written array have addresses.
#define DECLARATION "read(out f32 sums[:], inout f32 x[:, :])"

// A work-group reads each row.
static const char for_gpu[] =
    "local float parts[256];\n"
    "global const float4 *row = (global float4 *)&at2(x, get_group_id(0), 0);\n"
    "const int item = get_local_id(0), count = shape(x, 1) / 4;\n"
    "float4 sum = 0;\n"
    "#pragma unroll 4\n"
    "for (int i = item; i < count; i += 256) sum += row[i];\n"
    "parts[item] = sum.x + sum.y + sum.z + sum.w;\n"
    "for (int half_left = 128; half_left; half_left /= 2) {\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (item < half_left) parts[item] += parts[item + half_left];\n"
    "}\n"
    "if (item == 0) at(sums, get_group_id(0)) = parts[0];";

// A core fetches fastest from a few long streams at once, with their lines asked for ahead.
static const char for_cpu[] =
    "const long count = shape(x, 1) / 16, rows = shape(x, 0) / get_global_size(0) / 4;\n"
    "for (long j = 4 * rows * get_global_id(0), end = j + rows; j < end; j++) {\n"
    "    global const float16 *row = (global float16 *)&at2(x, j, 0);\n"
    "    float16 sum[4] = {0, 0, 0, 0};\n"
    "    for (long i = 0; i < count; i++) {\n"
    "        #pragma unroll\n"
    "        for (int k = 0; k < 4; k++) {\n"
    "            __builtin_prefetch((void *)(size_t)(row + k * rows * count + i + 16), 0, 2);\n"
    "            sum[k] += row[k * rows * count + i];\n"
    "        }\n"
    "    }\n"
    "    for (int k = 0; k < 4; k++) {\n"
    "        const float4 s = sum[k].lo.lo + sum[k].lo.hi + sum[k].hi.lo + sum[k].hi.hi;\n"
    "        at(sums, j + k * rows) = s.x + s.y + s.z + s.w;\n"
    "    }\n"
    "}";

static bool is_on_cpu(ndcl_stream *stream)
{
    cl_command_queue queue = NULL;
    cl_device_id device = NULL;
    cl_device_type type = 0;
    ndcl_get_cl_queue(stream, &queue);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type & CL_DEVICE_TYPE_CPU;
}

static ndcl_status read_rows(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                             const workload *work)
{
    static const ndcl_kernel *kernel;
    static bool on_cpu;
    if (!kernel) {
        on_cpu = is_on_cpu(stream);
        const ndcl_status status = ndcl_define_raw(&kernel, DECLARATION, on_cpu ? for_cpu : for_gpu,
                                                   NDCL_SHAPE(on_cpu ? 1 : GPU_GROUP), NULL);
        if (status) return status;
    }
    const int64_t rows = work->shape.length[0];
    return ndcl_call_raw(
        stream, kernel, NDCL_ARGS(destination, source),
        NDCL_SHAPE(on_cpu ? (rows / 4 < CPU_ITEMS ? 1 : CPU_ITEMS) : rows * GPU_GROUP));
}

const job read_job = {"sum", read_rows, shape_reduced, is_summed, .combines = true};
