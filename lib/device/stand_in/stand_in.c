#include "device/stand_in/stand_in.h"

#include "device/loader.h"
#include "device/stand_in/refusal.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// CLBlast prints each OpenCL error that it meets, so a call that cannot be recorded reports
// none where it can safely go on.

typedef struct device_stand_in {
    const cl_icd_dispatch *table;
    cl_device_id real;
    struct device_stand_in *next;
} device_stand_in;

typedef struct {
    const cl_icd_dispatch *table;
    atomic_int references; // An application that clears CLBlast's cache releases ours too.
    char text[];
} program_stand_in;

typedef struct {
    const cl_icd_dispatch *table;
    int references;
    program_stand_in *program;
    recorded_launch launch;
} kernel_stand_in;

static dispatch_table table;
static const cl_icd_dispatch *buffers[STAND_IN_BUFFERS] = {&table.named, &table.named, &table.named,
                                                           &table.named};
static device_stand_in *devices;

static recording unheeded, *current = &unheeded;
static program_stand_in *recorded_program; // Held for the sake of the recording's text.

static void fail_recording(void)
{
    current->has_failed = true;
}

static cl_int refuse_query(void)
{
    fail_recording();
    return CL_INVALID_VALUE;
}

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out) memcpy(out, value, size < room ? size : room);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

static void *created(void *object, cl_int *code)
{
    if (code) *code = object ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (!object) fail_recording();
    return object;
}

// Devices, contexts, queues and buffers last for ever, and a queue never has work to wait for.
#define NOTHING_TO_DO(name, type)                                                                  \
    static cl_int name(type object)                                                                \
    {                                                                                              \
        (void)object;                                                                              \
        return CL_SUCCESS;                                                                         \
    }
NOTHING_TO_DO(leave_device, cl_device_id)
NOTHING_TO_DO(leave_context, cl_context)
NOTHING_TO_DO(leave_queue, cl_command_queue)
NOTHING_TO_DO(leave_buffer, cl_mem)

// CLBlast's caches are keyed by platform, so with one of our own we get entries of our own.
static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *out,
                              size_t *size)
{
    if (name == CL_DEVICE_PLATFORM) return answer(&device, sizeof(void *), room, out, size);
    return clGetDeviceInfo(((device_stand_in *)device)->real, name, room, out, size);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room,
                             void *out, size_t *size)
{
    if (name != CL_QUEUE_CONTEXT && name != CL_QUEUE_DEVICE) return refuse_query();
    return answer(&queue, sizeof(void *), room, out, size);
}

// It asks for the size, to check bounds that we have checked.
static cl_int get_buffer_info(cl_mem buffer, cl_mem_info name, size_t room, void *out, size_t *size)
{
    (void)buffer;
    if (name != CL_MEM_SIZE) return refuse_query();
    return answer(&(size_t){SIZE_MAX / 2}, sizeof(size_t), room, out, size);
}

// It asks for the local memory, which the real launch will check.
static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                             size_t room, void *out, size_t *size)
{
    (void)kernel, (void)device;
    if (name != CL_KERNEL_LOCAL_MEM_SIZE) return refuse_query();
    return answer(&(cl_ulong){0}, sizeof(cl_ulong), room, out, size);
}

// A verbose build of it asks for the name.
static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void *out,
                              size_t *size)
{
    if (name != CL_KERNEL_FUNCTION_NAME) return refuse_query();
    const char *function = ((kernel_stand_in *)kernel)->launch.kernel;
    return answer(function, strlen(function) + 1, room, out, size);
}

// It asks for the binary, which here is the text.
static cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void *out,
                               size_t *size)
{
    const char *text = ((program_stand_in *)program)->text;
    const size_t length = strlen(text);
    switch (name) {
    case CL_PROGRAM_NUM_DEVICES:
        return answer(&(cl_uint){1}, sizeof(cl_uint), room, out, size);
    case CL_PROGRAM_BINARY_SIZES:
        return answer(&length, sizeof length, room, out, size);
    case CL_PROGRAM_BINARIES:
        if (size) *size = sizeof(void *);
        return answer(text, length, length, out ? *(void **)out : NULL, NULL);
    default:
        return refuse_query();
    }
}

// A failure is reported, since CLBlast would keep a wrong program for ever.
static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *code)
{
    (void)context;
    if (count != 1) return created(NULL, code);
    const size_t length = lengths && *lengths ? *lengths : strlen(*texts);
    program_stand_in *program = calloc(1, sizeof *program + length + 1);
    if (program) {
        program->table = &table.named;
        program->references = 1;
        memcpy(program->text, *texts, length);
    }
    return created(program, code);
}

static cl_program load_program(cl_context context, cl_uint count, const cl_device_id *device,
                               const size_t *lengths, const unsigned char **binaries,
                               cl_int *status, cl_int *code)
{
    (void)device;
    if (status) *status = CL_SUCCESS;
    return create_program(context, count, (const char **)binaries, lengths, code);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *device,
                            const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                            void *context)
{
    (void)count, (void)device, (void)options;
    if (notify) notify(program, context);
    return CL_SUCCESS;
}

static program_stand_in *hold(program_stand_in *program)
{
    program->references++;
    return program;
}

static void let_go(program_stand_in *program)
{
    if (program && --program->references == 0) free(program);
}

static cl_int retain_program(cl_program program)
{
    hold((program_stand_in *)program);
    return CL_SUCCESS;
}

static cl_int release_program(cl_program program)
{
    let_go((program_stand_in *)program);
    return CL_SUCCESS;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    kernel_stand_in *kernel = calloc(1, sizeof *kernel);
    if (kernel) {
        *kernel = (kernel_stand_in){&table.named, 1, .program = hold((program_stand_in *)program)};
        current->has_failed |= snprintf(kernel->launch.kernel, KERNEL_NAME_CAPACITY, "%s", name) >=
                               KERNEL_NAME_CAPACITY;
    }
    return created(kernel, code);
}

static cl_int retain_kernel(cl_kernel kernel)
{
    ((kernel_stand_in *)kernel)->references++;
    return CL_SUCCESS;
}

static cl_int release_kernel(cl_kernel handle)
{
    kernel_stand_in *kernel = (kernel_stand_in *)handle;
    if (--kernel->references > 0) return CL_SUCCESS;
    let_go(kernel->program);
    free(kernel);
    return CL_SUCCESS;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    recorded_launch *launch = &((kernel_stand_in *)kernel)->launch;
    current->has_failed |=
        index >= MAX_RECORDED_ARGUMENTS || size > sizeof launch->arguments->value || !value;
    if (current->has_failed) return CL_SUCCESS;

    recorded_argument *argument = &launch->arguments[index];
    *argument = (recorded_argument){NO_BUFFER, size, {0}};
    memcpy(argument->value, value, size);
    for (int i = 0; i < STAND_IN_BUFFERS && size == sizeof(cl_mem); i++) {
        if (memcmp(value, &(cl_mem){stand_in_buffer(i)}, size) == 0) argument->buffer = i;
    }
    if (index >= launch->argument_count) launch->argument_count = index + 1;
    return CL_SUCCESS;
}

// A stream runs in order, so there is no need of events. CLBlast passes over null ones.
// NOLINTNEXTLINE(readability-function-size): the parameters are OpenCL's.
static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                             const size_t *offset, const size_t *grid, const size_t *group,
                             cl_uint event_count, const cl_event *events, cl_event *event)
{
    (void)queue, (void)event_count, (void)events;
    if (event) *event = NULL;
    program_stand_in *program = ((kernel_stand_in *)kernel)->program;
    if (!recorded_program) recorded_program = hold(program);
    current->text = recorded_program->text;
    current->has_failed |= program != recorded_program || current->count == MAX_RECORDED_LAUNCHES ||
                           rank > 3 || offset || !grid || !group;
    if (current->has_failed) return CL_SUCCESS;

    recorded_launch *launch = &current->launches[current->count++];
    *launch = ((kernel_stand_in *)kernel)->launch;
    launch->rank = rank;
    memcpy(launch->grid, grid, rank * sizeof *grid);
    memcpy(launch->group, group, rank * sizeof *group);
    return CL_SUCCESS;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    (void)context, (void)flags;
    current->has_failed |= current->scratch_bytes || host;
    current->scratch_bytes = size;
    return created(stand_in_buffer(SCRATCH_BUFFER), code);
}

// The first device's stand-in fills the other slots with refusals.
static dispatch_table table = {{
    .clGetDeviceInfo = get_device_info,
    .clRetainDevice = leave_device,
    .clReleaseDevice = leave_device,
    .clRetainContext = leave_context,
    .clReleaseContext = leave_context,
    .clGetCommandQueueInfo = get_queue_info,
    .clRetainCommandQueue = leave_queue,
    .clReleaseCommandQueue = leave_queue,
    .clFlush = leave_queue,
    .clFinish = leave_queue,
    .clCreateBuffer = create_buffer,
    .clGetMemObjectInfo = get_buffer_info,
    .clRetainMemObject = leave_buffer,
    .clReleaseMemObject = leave_buffer,
    .clCreateProgramWithSource = create_program,
    .clCreateProgramWithBinary = load_program,
    .clBuildProgram = build_program,
    .clGetProgramInfo = get_program_info,
    .clRetainProgram = retain_program,
    .clReleaseProgram = release_program,
    .clCreateKernel = create_kernel,
    .clGetKernelInfo = get_kernel_info,
    .clGetKernelWorkGroupInfo = get_group_info,
    .clSetKernelArg = set_argument,
    .clEnqueueNDRangeKernel = enqueue_kernel,
    .clRetainKernel = retain_kernel,
    .clReleaseKernel = release_kernel,
}};

bool accepts_stand_ins(cl_device_id device)
{
    cl_platform_id platform;
    char suffix[256];
    if (clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL) ||
        clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof suffix, suffix, NULL))
        return false;
    // A driver that is fit for a loader may still be called without one, as Oclgrind is.
    return !receives_device_queries((*(const cl_icd_dispatch **)device)->clGetDeviceInfo);
}

void *stand_in_for(cl_device_id device)
{
    if (!devices) refuse_the_rest(&table, fail_recording);
    device_stand_in *found = devices;
    while (found && found->real != device)
        found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (device_stand_in){&table.named, device, devices};
        devices = found;
    }
    return found;
}

cl_mem stand_in_buffer(int number)
{
    return (cl_mem)&buffers[number];
}

void begin_recording(recording *into)
{
    let_go(recorded_program);
    recorded_program = NULL;
    current = into;
    into->text = NULL;
    into->scratch_bytes = 0;
    into->has_failed = false;
    into->count = 0;
}

void end_recording(void)
{
    current = &unheeded;
}
