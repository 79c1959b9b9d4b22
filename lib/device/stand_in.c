#include "device/stand_in.h"

#include <CL/cl_icd.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// CLBlast prints each OpenCL error that it meets, so the functions below avoid reporting any.

typedef struct device_stand_in {
    const cl_icd_dispatch *table;
    cl_device_id real;
    struct device_stand_in *next;
} device_stand_in;

typedef struct {
    const cl_icd_dispatch *table;
    char text[];
} program_stand_in;

typedef struct {
    const cl_icd_dispatch *table;
    recorded_launch launch;
} kernel_stand_in;

static const cl_icd_dispatch table;
static const cl_icd_dispatch *buffers[STAND_IN_BUFFERS] = {&table, &table, &table, &table};
static device_stand_in *devices;
static recording *current;

// For a kernel that cannot be allocated.
static kernel_stand_in spare = {.table = &table};

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out) memcpy(out, value, size < room ? size : room);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

static void *created(void *object, cl_int *code)
{
    if (code) *code = CL_SUCCESS;
    current->is_incomplete |= !object;
    return object ? object : &spare;
}

static cl_int release(void *object)
{
    if (object != &spare) free(object);
    return CL_SUCCESS;
}

// CLBlast's caches are keyed by platform, so with one of our own we get entries of our own.
static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *out,
                              size_t *size)
{
    if (name == CL_DEVICE_PLATFORM) return answer(&device, sizeof(void *), room, out, size);
    return clGetDeviceInfo(((device_stand_in *)device)->real, name, room, out, size);
}

// It asks for the context and the device.
static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room,
                             void *out, size_t *size)
{
    (void)name;
    return answer(&queue, sizeof(void *), room, out, size);
}

// It asks for the size, to check bounds that we have checked.
static cl_int get_buffer_info(cl_mem buffer, cl_mem_info name, size_t room, void *out, size_t *size)
{
    (void)buffer, (void)name;
    return answer(&(size_t){SIZE_MAX / 2}, sizeof(size_t), room, out, size);
}

// It asks for the local memory, which the real launch will check.
static cl_int get_kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                              size_t room, void *out, size_t *size)
{
    (void)kernel, (void)device, (void)name;
    return answer(&(cl_ulong){0}, sizeof(cl_ulong), room, out, size);
}

// It asks for the binary, which here is the text.
static cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void *out,
                               size_t *size)
{
    const char *text = ((program_stand_in *)program)->text;
    const size_t length = strlen(text);
    if (name == CL_PROGRAM_BINARIES) return answer(text, length, length, *(void **)out, NULL);
    if (name == CL_PROGRAM_BINARY_SIZES) return answer(&length, sizeof length, room, out, size);
    return answer(&(cl_uint){1}, sizeof(cl_uint), room, out, size); // The number of devices.
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *code)
{
    (void)context;
    current->is_incomplete |= count != 1;
    const size_t length = lengths && *lengths ? *lengths : strlen(*texts);
    program_stand_in *program = calloc(1, sizeof *program + length + 1);
    if (!program) {
        // The one error to report, since CLBlast would keep a spare program for ever.
        if (code) *code = CL_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    program->table = &table;
    memcpy(program->text, *texts, length);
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
    (void)program, (void)count, (void)device, (void)options, (void)notify, (void)context;
    return CL_SUCCESS;
}

static cl_int release_program(cl_program program)
{
    return release(program);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    current->text = ((program_stand_in *)program)->text;
    kernel_stand_in *kernel = calloc(1, sizeof *kernel);
    if (kernel) {
        kernel->table = &table;
        snprintf(kernel->launch.kernel, sizeof kernel->launch.kernel, "%s", name);
    }
    return created(kernel, code);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    recorded_launch *launch = &((kernel_stand_in *)kernel)->launch;
    current->is_incomplete |=
        index >= MAX_RECORDED_ARGUMENTS || size > sizeof launch->arguments->value || !value;
    if (current->is_incomplete) return CL_SUCCESS;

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
    current->is_incomplete |= current->count == MAX_RECORDED_LAUNCHES || offset || !group;
    if (current->is_incomplete) return CL_SUCCESS;

    recorded_launch *launch = &current->launches[current->count++];
    *launch = ((kernel_stand_in *)kernel)->launch;
    launch->rank = rank;
    memcpy(launch->grid, grid, rank * sizeof *grid);
    memcpy(launch->group, group, rank * sizeof *group);
    return CL_SUCCESS;
}

static cl_int release_kernel(cl_kernel kernel)
{
    return release(kernel);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    (void)context, (void)flags;
    current->is_incomplete |= current->scratch_bytes || host;
    current->scratch_bytes = size;
    return created(stand_in_buffer(SCRATCH_BUFFER), code);
}

static cl_int release_buffer(cl_mem buffer)
{
    (void)buffer;
    return CL_SUCCESS;
}

// All that gemm, gemv and dot call.
static const cl_icd_dispatch table = {
    .clGetDeviceInfo = get_device_info,
    .clGetCommandQueueInfo = get_queue_info,
    .clGetMemObjectInfo = get_buffer_info,
    .clGetKernelWorkGroupInfo = get_kernel_info,
    .clGetProgramInfo = get_program_info,
    .clCreateProgramWithSource = create_program,
    .clCreateProgramWithBinary = load_program,
    .clBuildProgram = build_program,
    .clReleaseProgram = release_program,
    .clCreateKernel = create_kernel,
    .clSetKernelArg = set_argument,
    .clEnqueueNDRangeKernel = enqueue_kernel,
    .clReleaseKernel = release_kernel,
    .clCreateBuffer = create_buffer,
    .clReleaseMemObject = release_buffer,
};

bool accepts_stand_ins(cl_device_id device)
{
    cl_platform_id platform;
    char suffix[256];
    if (clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL) ||
        clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof suffix, suffix, NULL))
        return false;
    // A driver that is fit for a loader may still be called without one, as Oclgrind is.
    return (*(const cl_icd_dispatch **)device)->clGetDeviceInfo != clGetDeviceInfo;
}

void *stand_in_for(cl_device_id device)
{
    device_stand_in *found = devices;
    while (found && found->real != device)
        found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (device_stand_in){&table, device, devices};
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
    current = into;
    into->text = NULL;
    into->scratch_bytes = 0;
    into->is_incomplete = false;
    into->count = 0;
}
