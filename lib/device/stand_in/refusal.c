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
// matters here is where that lies. Each name spells the parameters before it: w for a word (a
// pointer or a size), i for a 32-bit integer, and f for 64 bits of flags.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-function-size)
#define AFTER(letters, ...)                                                                        \
    static void *after_##letters(__VA_ARGS__, cl_int *code)                                        \
    {                                                                                              \
        return refuse_object(code);                                                                \
    }
typedef size_t word;
AFTER(w, word a)
AFTER(ww, word a, word b)
AFTER(www, word a, word b, word c)
AFTER(wwf, word a, word b, cl_ulong c)
AFTER(wfi, word a, cl_ulong b, cl_uint c)
AFTER(wfw, word a, cl_ulong b, word c)
AFTER(wiii, word a, cl_uint b, cl_uint c, cl_uint d)
AFTER(wiww, word a, cl_uint b, word c, word d)
AFTER(wfww, word a, cl_ulong b, word c, word d)
AFTER(wfwi, word a, cl_ulong b, word c, cl_uint d)
AFTER(wfiw, word a, cl_ulong b, cl_uint c, word d)
AFTER(wiwww, word a, cl_uint b, word c, word d, word e)
AFTER(wfwww, word a, cl_ulong b, word c, word d, word e)
AFTER(wwfww, word a, word b, cl_ulong c, word d, word e)
AFTER(wfiii, word a, cl_ulong b, cl_uint c, cl_uint d, cl_uint e)
AFTER(wfiiw, word a, cl_ulong b, cl_uint c, cl_uint d, word e)
AFTER(wfiwi, word a, cl_ulong b, cl_uint c, word d, cl_uint e)
AFTER(wwwfw, word a, word b, word c, cl_ulong d, word e)
AFTER(wiwwww, word a, cl_uint b, word c, word d, word e, word f)
AFTER(wwfwww, word a, word b, cl_ulong c, word d, word e, word f)
AFTER(wfwwwww, word a, cl_ulong b, word c, word d, word e, word f, word g)
AFTER(wiwwiwww, word a, cl_uint b, word c, word d, cl_uint e, word f, word g, word h)
AFTER(wfwwwwwww, word a, cl_ulong b, word c, word d, word e, word f, word g, word h, word i)
AFTER(wwifwwiww, word a, word b, cl_uint c, cl_ulong d, word e, word f, cl_uint g, word h, word i)
AFTER(wwifwwwwiww, word a, word b, cl_uint c, cl_ulong d, word e, word f, word g, word h, cl_uint i,
      word j, word k)
// NOLINTEND(misc-unused-parameters,readability-function-size)

#define SLOT(name, function)                                                                       \
    [offsetof(cl_icd_dispatch, name) / sizeof(dispatch_slot)] = (dispatch_slot)(function)

// All the functions of OpenCL 3.0 that return a pointer, which a status must not be taken for.
static const dispatch_slot returning_pointers[DISPATCH_SLOTS] = {
    SLOT(clGetExtensionFunctionAddress, refuse_address),
    SLOT(clGetExtensionFunctionAddressForPlatform, refuse_address),
    SLOT(clSVMAlloc, refuse_address),
    SLOT(clCreateContext, after_wiwww),
    SLOT(clCreateContextFromType, after_wfww),
    SLOT(clCreateCommandQueue, after_wwf),
    SLOT(clCreateCommandQueueWithProperties, after_www),
    SLOT(clCreateBuffer, after_wfww),
    SLOT(clCreateBufferWithProperties, after_wwfww),
    SLOT(clCreateSubBuffer, after_wfiw),
    SLOT(clCreateImage, after_wfwww),
    SLOT(clCreateImageWithProperties, after_wwfwww),
    SLOT(clCreateImage2D, after_wfwwwww),
    SLOT(clCreateImage3D, after_wfwwwwwww),
    SLOT(clCreatePipe, after_wfiiw),
    SLOT(clCreateSampler, after_wiii),
    SLOT(clCreateSamplerWithProperties, after_ww),
    SLOT(clCreateProgramWithSource, after_wiww),
    SLOT(clCreateProgramWithBinary, after_wiwwww),
    SLOT(clCreateProgramWithBuiltInKernels, after_wiww),
    SLOT(clCreateProgramWithIL, after_www),
    SLOT(clLinkProgram, after_wiwwiwww),
    SLOT(clCreateKernel, after_ww),
    SLOT(clCloneKernel, after_w),
    SLOT(clCreateUserEvent, after_w),
    SLOT(clEnqueueMapBuffer, after_wwifwwiww),
    SLOT(clEnqueueMapImage, after_wwifwwwwiww),
    SLOT(clCreateFromGLBuffer, after_wfi),
    SLOT(clCreateFromGLRenderbuffer, after_wfi),
    SLOT(clCreateFromGLTexture, after_wfiii),
    SLOT(clCreateFromGLTexture2D, after_wfiii),
    SLOT(clCreateFromGLTexture3D, after_wfiii),
    SLOT(clCreateEventFromGLsyncKHR, after_ww),
    SLOT(clCreateFromEGLImageKHR, after_wwwfw),
    SLOT(clCreateEventFromEGLSyncKHR, after_www),
    SLOT(clCreateFromD3D10BufferKHR, after_wfw),
    SLOT(clCreateFromD3D10Texture2DKHR, after_wfwi),
    SLOT(clCreateFromD3D10Texture3DKHR, after_wfwi),
    SLOT(clCreateFromD3D11BufferKHR, after_wfw),
    SLOT(clCreateFromD3D11Texture2DKHR, after_wfwi),
    SLOT(clCreateFromD3D11Texture3DKHR, after_wfwi),
    SLOT(clCreateFromDX9MediaSurfaceKHR, after_wfiwi),
};

void refuse_the_rest(dispatch_table *table, void (*notify)(void))
{
    on_refusal = notify;
    for (int i = 0; i < DISPATCH_SLOTS; i++) {
        if (table->slots[i]) continue;
        table->slots[i] = returning_pointers[i] ? returning_pointers[i] : (dispatch_slot)refuse;
    }
}
