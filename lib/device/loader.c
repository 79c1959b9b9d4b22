#include "device/loader.h"

#include "base/os.h"
#include "base/status.h"

#include <stdatomic.h>
#include <string.h>

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);
typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *memory_callback)(cl_mem, void *);

#define ANSWER size_t, void *, size_t *
#define EVENTS cl_uint, const cl_event *, cl_event *

// Each has its number of parameters, and their types. One that CREATES has a last parameter for
// its status, which is left out.
#define EACH_FUNCTION(CALLS, CREATES)                                                              \
    CALLS(clBuildProgram, 6, cl_program, cl_uint, const cl_device_id *, const char *,              \
          build_callback, void *)                                                                  \
    CALLS(clEnqueueBarrierWithWaitList, 4, cl_command_queue, EVENTS)                               \
    CALLS(clEnqueueFillBuffer, 9, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,  \
          EVENTS)                                                                                  \
    CALLS(clEnqueueMarkerWithWaitList, 4, cl_command_queue, EVENTS)                                \
    CALLS(clEnqueueNDRangeKernel, 9, cl_command_queue, cl_kernel, cl_uint, const size_t *,         \
          const size_t *, const size_t *, EVENTS)                                                  \
    CALLS(clEnqueueReadBuffer, 9, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *,       \
          EVENTS)                                                                                  \
    CALLS(clEnqueueUnmapMemObject, 6, cl_command_queue, cl_mem, void *, EVENTS)                    \
    CALLS(clEnqueueWriteBuffer, 9, cl_command_queue, cl_mem, cl_bool, size_t, size_t,              \
          const void *, EVENTS)                                                                    \
    CALLS(clFinish, 1, cl_command_queue)                                                           \
    CALLS(clFlush, 1, cl_command_queue)                                                            \
    CALLS(clGetCommandQueueInfo, 5, cl_command_queue, cl_command_queue_info, ANSWER)               \
    CALLS(clGetContextInfo, 5, cl_context, cl_context_info, ANSWER)                                \
    CALLS(clGetDeviceIDs, 5, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)   \
    CALLS(clGetDeviceInfo, 5, cl_device_id, cl_device_info, ANSWER)                                \
    CALLS(clGetEventInfo, 5, cl_event, cl_event_info, ANSWER)                                      \
    CALLS(clGetEventProfilingInfo, 5, cl_event, cl_profiling_info, ANSWER)                         \
    CALLS(clGetKernelWorkGroupInfo, 6, cl_kernel, cl_device_id, cl_kernel_work_group_info, ANSWER) \
    CALLS(clGetMemObjectInfo, 5, cl_mem, cl_mem_info, ANSWER)                                      \
    CALLS(clGetPlatformIDs, 3, cl_uint, cl_platform_id *, cl_uint *)                               \
    CALLS(clGetPlatformInfo, 5, cl_platform_id, cl_platform_info, ANSWER)                          \
    CALLS(clGetProgramBuildInfo, 6, cl_program, cl_device_id, cl_program_build_info, ANSWER)       \
    CALLS(clGetProgramInfo, 5, cl_program, cl_program_info, ANSWER)                                \
    CALLS(clReleaseCommandQueue, 1, cl_command_queue)                                              \
    CALLS(clReleaseContext, 1, cl_context)                                                         \
    CALLS(clReleaseEvent, 1, cl_event)                                                             \
    CALLS(clReleaseKernel, 1, cl_kernel)                                                           \
    CALLS(clReleaseMemObject, 1, cl_mem)                                                           \
    CALLS(clReleaseProgram, 1, cl_program)                                                         \
    CALLS(clRetainCommandQueue, 1, cl_command_queue)                                               \
    CALLS(clRetainContext, 1, cl_context)                                                          \
    CALLS(clRetainEvent, 1, cl_event)                                                              \
    CALLS(clRetainMemObject, 1, cl_mem)                                                            \
    CALLS(clSetEventCallback, 4, cl_event, cl_int, event_callback, void *)                         \
    CALLS(clSetKernelArg, 4, cl_kernel, cl_uint, size_t, const void *)                             \
    CALLS(clSetMemObjectDestructorCallback, 3, cl_mem, memory_callback, void *)                    \
    CALLS(clSetUserEventStatus, 2, cl_event, cl_int)                                               \
    CALLS(clWaitForEvents, 2, cl_uint, const cl_event *)                                           \
    CREATES(clCreateBuffer, cl_mem, 4, cl_context, cl_mem_flags, size_t, void *)                   \
    CREATES(clCreateCommandQueue, cl_command_queue, 3, cl_context, cl_device_id,                   \
            cl_command_queue_properties)                                                           \
    CREATES(clCreateContext, cl_context, 5, const cl_context_properties *, cl_uint,                \
            const cl_device_id *, context_callback, void *)                                        \
    CREATES(clCreateKernel, cl_kernel, 2, cl_program, const char *)                                \
    CREATES(clCreateProgramWithBinary, cl_program, 6, cl_context, cl_uint, const cl_device_id *,   \
            const size_t *, const unsigned char **, cl_int *)                                      \
    CREATES(clCreateProgramWithSource, cl_program, 4, cl_context, cl_uint, const char **,          \
            const size_t *)                                                                        \
    CREATES(clCreateUserEvent, cl_event, 1, cl_context)                                            \
    CREATES(clEnqueueMapBuffer, void *, 9, cl_command_queue, cl_mem, cl_bool, cl_map_flags,        \
            size_t, size_t, EVENTS)

#define DECLARE(name, ...) __typeof__(name) *(name);
static struct {
    EACH_FUNCTION(DECLARE, DECLARE)
} opencl;

static atomic_bool is_loaded;

// Returns the name of a function that is missing, or null.
static const char *bind_all(void)
{
#define LIST(name, ...) {#name, &opencl.name},
    static const struct {
        const char *name;
        void *pointer;
    } functions[] = {EACH_FUNCTION(LIST, LIST)};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        // The application's own OpenCL comes first, as does a tracer or a simulator before it.
        void *function = os_find_function(NULL, functions[i].name);
        if (!function) function = os_find_function(os_opencl_library, functions[i].name);
        if (!function) return functions[i].name;
        memcpy(functions[i].pointer, &function, sizeof function);
    }
    return NULL;
}

static const char *find_missing(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (is_loaded) return NULL;
    pthread_mutex_lock(&lock);
    const char *missing = is_loaded ? NULL : bind_all();
    is_loaded = !missing;
    pthread_mutex_unlock(&lock);
    return missing;
}

ndcl_status load_opencl(void)
{
    const char *missing = find_missing();
    if (!missing) return NDCL_OK;
    if (os_find_function(os_opencl_library, "clGetPlatformIDs"))
        return FAIL(NDCL_ERROR_NO_DEVICE, "%s lacks %s, so it is older than OpenCL 1.2",
                    os_opencl_library, missing);
    return FAIL(NDCL_ERROR_NO_DEVICE, "OpenCL is not installed: %s cannot be loaded",
                os_opencl_library);
}

bool receives_device_queries(__typeof__(clGetDeviceInfo) *function)
{
    return !find_missing() && function == opencl.clGetDeviceInfo;
}

// The parameters are named from the end: the last is p1.
#define NAMED_1(type) type p1
#define NAMED_2(type, ...) type p2, NAMED_1(__VA_ARGS__)
#define NAMED_3(type, ...) type p3, NAMED_2(__VA_ARGS__)
#define NAMED_4(type, ...) type p4, NAMED_3(__VA_ARGS__)
#define NAMED_5(type, ...) type p5, NAMED_4(__VA_ARGS__)
#define NAMED_6(type, ...) type p6, NAMED_5(__VA_ARGS__)
#define NAMED_7(type, ...) type p7, NAMED_6(__VA_ARGS__)
#define NAMED_8(type, ...) type p8, NAMED_7(__VA_ARGS__)
#define NAMED_9(type, ...) type p9, NAMED_8(__VA_ARGS__)
#define NAMES_1 p1
#define NAMES_2 p2, NAMES_1
#define NAMES_3 p3, NAMES_2
#define NAMES_4 p4, NAMES_3
#define NAMES_5 p5, NAMES_4
#define NAMES_6 p6, NAMES_5
#define NAMES_7 p7, NAMES_6
#define NAMES_8 p8, NAMES_7
#define NAMES_9 p9, NAMES_8

#define DEFINE_CALL(name, count, ...)                                                              \
    cl_int CL_API_CALL name(NAMED_##count(__VA_ARGS__))                                            \
    {                                                                                              \
        return is_loaded || !find_missing() ? opencl.name(NAMES_##count) : CL_INVALID_PLATFORM;    \
    }

#define DEFINE_CREATION(name, made, count, ...)                                                    \
    made CL_API_CALL name(NAMED_##count(__VA_ARGS__), cl_int *code)                                \
    {                                                                                              \
        if (is_loaded || !find_missing()) return opencl.name(NAMES_##count, code);                 \
        if (code) *code = CL_INVALID_PLATFORM;                                                     \
        return NULL;                                                                               \
    }

// NOLINTNEXTLINE(readability-function-size,readability-inconsistent-*): OpenCL's.
EACH_FUNCTION(DEFINE_CALL, DEFINE_CREATION)
