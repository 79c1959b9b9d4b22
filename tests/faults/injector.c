// CMakeLists.txt wraps each function that a line here names first in a macro.
#define _GNU_SOURCE // For fopencookie.
#include "faults/injector.h"

#include "faults/ledger.h"
#include "support/harness.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static fault_kind fault;
static atomic_bool is_armed;
static atomic_int countdown;
static const char *_Atomic struck;

void arm_fault(int spared, fault_kind kind)
{
    fault = kind;
    countdown = spared;
    struck = NULL;
    is_armed = true;
}

void disarm_fault(void)
{
    is_armed = false;
}

const char *struck_function(void)
{
    return struck;
}

static bool strikes(const char *function)
{
    if (!is_armed) return false;
    const int left = countdown--;
    if (left == 0) struck = function;
    return left == 0 || (left < 0 && fault.persists);
}

static void *refuse(cl_int *code)
{
    if (code) *code = fault.code;
    return NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses,readability-function-size): the parameters are OpenCL's.
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

#define REFUSABLE(name, type, refusal, parameters, ...)                                            \
    WRAP(name);                                                                                    \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return strikes(#name) ? (refusal) : __real_##name(__VA_ARGS__);                            \
    }

#define CALL(name, parameters, ...) REFUSABLE(name, cl_int, fault.code, parameters, __VA_ARGS__)

// A call whose last parameter is `code`.
#define CREATE(name, type, parameters, ...)                                                        \
    WRAP(name);                                                                                    \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return strikes(#name) ? refuse(code) : note_reference(__real_##name(__VA_ARGS__, code));   \
    }

// A call whose last parameters are AFTER.
#define AFTER cl_uint awaited, const cl_event *after, cl_event *event
#define ENQUEUE(name, parameters, ...)                                                             \
    WRAP(name);                                                                                    \
    cl_int __wrap_##name parameters                                                                \
    {                                                                                              \
        if (strikes(#name)) return fault.code;                                                     \
        const cl_int code = __real_##name(__VA_ARGS__, awaited, after, event);                     \
        if (!code && event) note_reference(*event);                                                \
        return code;                                                                               \
    }

// A call that nothing could stand in for. It takes effect, and then reports a failure.
#define SPOIL(name, parameters, ...)                                                               \
    WRAP(name);                                                                                    \
    cl_int __wrap_##name parameters                                                                \
    {                                                                                              \
        const cl_int code = __real_##name(__VA_ARGS__);                                            \
        return strikes(#name) ? fault.code : code;                                                 \
    }

#define REFERENCE(name, type, note)                                                                \
    WRAP(name);                                                                                    \
    cl_int __wrap_##name(type object)                                                              \
    {                                                                                              \
        note(object);                                                                              \
        return __real_##name(object);                                                              \
    }

// Any other failure of a query means that the driver does not know it.
#define ANSWER size_t size, void *value, size_t *used
#define QUERY(name, object)                                                                        \
    REFUSABLE(name, cl_int, CL_OUT_OF_HOST_MEMORY, (object of, cl_uint what, ANSWER), of, what,    \
              size, value, used)

// clang-format off
REFUSABLE(malloc, void *, NULL, (size_t size), size)
REFUSABLE(calloc, void *, NULL, (size_t items, size_t size), items, size)
REFUSABLE(realloc, void *, NULL, (void *old, size_t size), old, size)
REFUSABLE(aligned_alloc, void *, NULL, (size_t step, size_t size), step, size)
REFUSABLE(strdup, char *, NULL, (const char *text), text)
REFUSABLE(strndup, char *, NULL, (const char *text, size_t size), text, size)
REFUSABLE(fopencookie, FILE *, NULL, (void *cookie, const char *mode, cookie_io_functions_t calls),
          cookie, mode, calls)
REFUSABLE(posix_memalign, int, ENOMEM, (void **data, size_t step, size_t size), data, step, size)
REFUSABLE(pthread_create, int, EAGAIN,
          (pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *), void *argument),
          thread, how, run, argument)

CALL(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *used), room, ids, used)
CALL(clGetDeviceIDs,
     (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *used),
     platform, type, room, ids, used)
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetContextInfo, cl_context)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetProgramInfo, cl_program)
QUERY(clGetEventInfo, cl_event)
QUERY(clGetEventProfilingInfo, cl_event)
CALL(clGetProgramBuildInfo, (cl_program of, cl_device_id id, cl_program_build_info what, ANSWER),
     of, id, what, size, value, used)
REFUSABLE(clGetKernelWorkGroupInfo, cl_int, CL_OUT_OF_HOST_MEMORY,
          (cl_kernel of, cl_device_id id, cl_kernel_work_group_info what, ANSWER),
          of, id, what, size, value, used)
CALL(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
     kernel, index, size, value)
CALL(clSetMemObjectDestructorCallback,
     (cl_mem memory, void(CL_CALLBACK *callback)(cl_mem, void *), void *argument),
     memory, callback, argument)
CALL(clSetEventCallback,
     (cl_event event, cl_int state, void(CL_CALLBACK *callback)(cl_event, cl_int, void *),
      void *argument),
     event, state, callback, argument)
CALL(clFlush, (cl_command_queue queue), queue)

CREATE(clCreateCommandQueue, cl_command_queue,
       (cl_context context, cl_device_id id, cl_command_queue_properties how, cl_int *code),
       context, id, how)
CREATE(clCreateBuffer, cl_mem,
       (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code),
       context, flags, size, host)
CREATE(clCreateKernel, cl_kernel, (cl_program program, const char *name, cl_int *code),
       program, name)
CREATE(clCreateUserEvent, cl_event, (cl_context context, cl_int *code), context)

ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue queue, AFTER), queue)
ENQUEUE(clEnqueueBarrierWithWaitList, (cl_command_queue queue, AFTER), queue)
ENQUEUE(clEnqueueNDRangeKernel,
        (cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
         const size_t *items, const size_t *group, AFTER),
        queue, kernel, rank, offset, items, group)
ENQUEUE(clEnqueueWriteBuffer,
        (cl_command_queue queue, cl_mem memory, cl_bool waits, size_t offset, size_t size,
         const void *host, AFTER),
        queue, memory, waits, offset, size, host)
ENQUEUE(clEnqueueReadBuffer,
        (cl_command_queue queue, cl_mem memory, cl_bool waits, size_t offset, size_t size,
         void *host, AFTER),
        queue, memory, waits, offset, size, host)
ENQUEUE(clEnqueueFillBuffer,
        (cl_command_queue queue, cl_mem memory, const void *pattern, size_t width, size_t offset,
         size_t size, AFTER),
        queue, memory, pattern, width, offset, size)
REFUSABLE(clEnqueueMapBuffer, void *, refuse(code),
          (cl_command_queue queue, cl_mem memory, cl_bool waits, cl_map_flags flags, size_t offset,
           size_t size, AFTER, cl_int *code),
          queue, memory, waits, flags, offset, size, awaited, after, event, code)

SPOIL(clWaitForEvents, (cl_uint awaited, const cl_event *events), awaited, events)
SPOIL(clFinish, (cl_command_queue queue), queue)
SPOIL(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem memory, void *host, AFTER),
      queue, memory, host, awaited, after, event)

REFERENCE(clRetainCommandQueue, cl_command_queue, note_reference)
REFERENCE(clReleaseCommandQueue, cl_command_queue, note_release)
REFERENCE(clRetainContext, cl_context, note_reference)
REFERENCE(clReleaseContext, cl_context, note_release)
REFERENCE(clRetainMemObject, cl_mem, note_reference)
REFERENCE(clReleaseMemObject, cl_mem, note_release)
REFERENCE(clRetainProgram, cl_program, note_reference)
REFERENCE(clReleaseProgram, cl_program, note_release)
REFERENCE(clRetainKernel, cl_kernel, note_reference)
REFERENCE(clReleaseKernel, cl_kernel, note_release)
REFERENCE(clRetainEvent, cl_event, note_reference)
REFERENCE(clReleaseEvent, cl_event, note_release)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses,readability-function-size)

WRAP(clGetDeviceInfo);
WRAP(clCreateContext);
WRAP(clCreateProgramWithSource);
WRAP(clCreateProgramWithBinary);
WRAP(clBuildProgram);

static cl_device_id aliases[4096];

cl_device_id make_alias(cl_device_id id)
{
    static int made;
    assert_true(made < LENGTH_OF(aliases));
    aliases[made] = id;
    return (cl_device_id)&aliases[made++];
}

cl_int __wrap_clGetDeviceInfo(cl_device_id of, cl_device_info what, ANSWER)
{
    // CLBlast asks hundreds of times in each run.
    const bool is_alias = (uintptr_t)of - (uintptr_t)aliases < sizeof aliases;
    if ((!is_alias || testing_in_full()) && strikes("clGetDeviceInfo"))
        return CL_OUT_OF_HOST_MEMORY;
    return __real_clGetDeviceInfo(is_alias ? *(cl_device_id *)of : of, what, size, value, used);
}

static cl_context only_context;

cl_context __wrap_clCreateContext(const cl_context_properties *properties, cl_uint devices,
                                  const cl_device_id *ids,
                                  void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                            void *),
                                  void *argument, cl_int *code)
{
    if (strikes("clCreateContext")) return refuse(code);
    if (!only_context)
        only_context = __real_clCreateContext(properties, devices, ids, notify, argument, NULL);
    *code = __wrap_clRetainContext(only_context);
    return only_context;
}

typedef struct {
    uint64_t digest; // Of its text or binary.
    cl_program handle;
    bool is_built;
} known_program;

static known_program programs[64];

static known_program *find_program(const void *data, size_t size)
{
    const uint64_t digest = XXH3_64bits(data, size);
    known_program *known = programs;
    while (known->handle && known->digest != digest)
        known++;
    assert_true(known + 1 < programs + LENGTH_OF(programs));
    known->digest = digest;
    return known;
}

cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint parts, const char **texts,
                                            const size_t *sizes, cl_int *code)
{
    if (strikes("clCreateProgramWithSource")) return refuse(code);
    known_program *known = find_program(*texts, sizes ? *sizes : strlen(*texts));
    if (!known->handle)
        known->handle = __real_clCreateProgramWithSource(context, parts, texts, sizes, NULL);
    *code = __wrap_clRetainProgram(known->handle);
    return known->handle;
}

cl_program __wrap_clCreateProgramWithBinary(cl_context context, cl_uint devices,
                                            const cl_device_id *ids, const size_t *sizes,
                                            const unsigned char **binaries, cl_int *each,
                                            cl_int *code)
{
    if (strikes("clCreateProgramWithBinary")) return refuse(code);
    known_program *known = find_program(*binaries, *sizes);
    if (!known->handle)
        known->handle =
            __real_clCreateProgramWithBinary(context, devices, ids, sizes, binaries, each, NULL);
    *code = __wrap_clRetainProgram(known->handle);
    return known->handle;
}

cl_int __wrap_clBuildProgram(cl_program program, cl_uint devices, const cl_device_id *ids,
                             const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                             void *argument)
{
    if (strikes("clBuildProgram")) return fault.code;
    known_program *known = programs;
    while (known->handle != program)
        known++;
    if (known->is_built) return CL_SUCCESS;
    const cl_int code = __real_clBuildProgram(program, devices, ids, options, notify, argument);
    known->is_built = !code;
    return code;
}

int forget_driver_objects(void **state)
{
    (void)state;
    for (known_program *known = programs; known->handle; known++)
        __real_clReleaseProgram(known->handle);
    return only_context ? __real_clReleaseContext(only_context) : 0;
}
