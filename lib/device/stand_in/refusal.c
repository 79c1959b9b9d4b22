#include "device/stand_in/refusal.h"

#include <stddef.h>

static void (*on_refusal)(void);

// The caller clears its arguments away, so this one serves any function that returns a status.
static cl_int refuse(void)
{
    on_refusal();
    return CL_INVALID_OPERATION;
}

static void *refuse_address(void)
{
    on_refusal();
    return NULL;
}

static void *refuse_object(cl_int *code)
{
    if (code) *code = CL_INVALID_OPERATION;
    return refuse_address();
}

// A function that returns an object gives its status through its last parameter, so all that
// matters here is where that lies. Each row has the parameters before it.
typedef size_t word; // A pointer or a size.
#define EACH_CREATOR(DO)                                                                           \
    DO(clCreateContext, word a, cl_uint b, word c, word d, word e)                                 \
    DO(clCreateContextFromType, word a, cl_ulong b, word c, word d)                                \
    DO(clCreateCommandQueue, word a, word b, cl_ulong c)                                           \
    DO(clCreateCommandQueueWithProperties, word a, word b, word c)                                 \
    DO(clCreateBuffer, word a, cl_ulong b, word c, word d)                                         \
    DO(clCreateBufferWithProperties, word a, word b, cl_ulong c, word d, word e)                   \
    DO(clCreateSubBuffer, word a, cl_ulong b, cl_uint c, word d)                                   \
    DO(clCreateImage, word a, cl_ulong b, word c, word d, word e)                                  \
    DO(clCreateImageWithProperties, word a, word b, cl_ulong c, word d, word e, word f)            \
    DO(clCreateImage2D, word a, cl_ulong b, word c, word d, word e, word f, word g)                \
    DO(clCreateImage3D, word a, cl_ulong b, word c, word d, word e, word f, word g, word h,        \
       word i)                                                                                     \
    DO(clCreatePipe, word a, cl_ulong b, cl_uint c, cl_uint d, word e)                             \
    DO(clCreateSampler, word a, cl_uint b, cl_uint c, cl_uint d)                                   \
    DO(clCreateSamplerWithProperties, word a, word b)                                              \
    DO(clCreateProgramWithSource, word a, cl_uint b, word c, word d)                               \
    DO(clCreateProgramWithBinary, word a, cl_uint b, word c, word d, word e, word f)               \
    DO(clCreateProgramWithBuiltInKernels, word a, cl_uint b, word c, word d)                       \
    DO(clCreateProgramWithIL, word a, word b, word c)                                              \
    DO(clLinkProgram, word a, cl_uint b, word c, word d, cl_uint e, word f, word g, word h)        \
    DO(clCreateKernel, word a, word b)                                                             \
    DO(clCloneKernel, word a)                                                                      \
    DO(clCreateUserEvent, word a)                                                                  \
    DO(clEnqueueMapBuffer, word a, word b, cl_uint c, cl_ulong d, word e, word f, cl_uint g,       \
       word h, word i)                                                                             \
    DO(clEnqueueMapImage, word a, word b, cl_uint c, cl_ulong d, word e, word f, word g, word h,   \
       cl_uint i, word j, word k)                                                                  \
    DO(clCreateFromGLBuffer, word a, cl_ulong b, cl_uint c)                                        \
    DO(clCreateFromGLRenderbuffer, word a, cl_ulong b, cl_uint c)                                  \
    DO(clCreateFromGLTexture, word a, cl_ulong b, cl_uint c, cl_uint d, cl_uint e)                 \
    DO(clCreateFromGLTexture2D, word a, cl_ulong b, cl_uint c, cl_uint d, cl_uint e)               \
    DO(clCreateFromGLTexture3D, word a, cl_ulong b, cl_uint c, cl_uint d, cl_uint e)               \
    DO(clCreateEventFromGLsyncKHR, word a, word b)                                                 \
    DO(clCreateFromEGLImageKHR, word a, word b, word c, cl_ulong d, word e)                        \
    DO(clCreateEventFromEGLSyncKHR, word a, word b, word c)                                        \
    DO(clCreateFromD3D10BufferKHR, word a, cl_ulong b, word c)                                     \
    DO(clCreateFromD3D10Texture2DKHR, word a, cl_ulong b, word c, cl_uint d)                       \
    DO(clCreateFromD3D10Texture3DKHR, word a, cl_ulong b, word c, cl_uint d)                       \
    DO(clCreateFromD3D11BufferKHR, word a, cl_ulong b, word c)                                     \
    DO(clCreateFromD3D11Texture2DKHR, word a, cl_ulong b, word c, cl_uint d)                       \
    DO(clCreateFromD3D11Texture3DKHR, word a, cl_ulong b, word c, cl_uint d)                       \
    DO(clCreateFromDX9MediaSurfaceKHR, word a, cl_ulong b, cl_uint c, word d, cl_uint e)

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-function-size)
#define DEFINE_REFUSAL(name, ...)                                                                  \
    static void *refuse_##name(__VA_ARGS__, cl_int *code)                                          \
    {                                                                                              \
        return refuse_object(code);                                                                \
    }
EACH_CREATOR(DEFINE_REFUSAL)
// NOLINTEND(misc-unused-parameters,readability-function-size)

#define SLOT(name, function)                                                                       \
    [offsetof(cl_icd_dispatch, name) / sizeof(dispatch_slot)] = (dispatch_slot)(function)
#define CREATOR_SLOT(name, ...) SLOT(name, refuse_##name),

// All the functions of OpenCL 3.0 that return a pointer, which a status must not be taken for.
static const dispatch_slot returning_pointers[DISPATCH_SLOTS] = {
    SLOT(clGetExtensionFunctionAddress, refuse_address),
    SLOT(clGetExtensionFunctionAddressForPlatform, refuse_address),
    SLOT(clSVMAlloc, refuse_address), EACH_CREATOR(CREATOR_SLOT)};

void refuse_the_rest(dispatch_table *table, void (*notify)(void))
{
    on_refusal = notify;
    for (int i = 0; i < DISPATCH_SLOTS; i++) {
        if (table->slots[i]) continue;
        table->slots[i] = returning_pointers[i] ? returning_pointers[i] : (dispatch_slot)refuse;
    }
}
