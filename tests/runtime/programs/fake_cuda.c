#include "fake_cuda.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// The library under test declares these for itself.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { INVALID_VALUE = 1, FIRST_DEVICE = 40, CU_JIT_INPUT_PTX = 1, CU_FUNC_ATTRIBUTE_NUM_REGS = 4 };

fake_cuda_state fake_cuda;

static int answer(bool is_valid)
{
    return ++fake_cuda.calls == fake_cuda.failing_call || !is_valid ? INVALID_VALUE : 0;
}

int cuInit(unsigned flags)
{
    return answer(flags == 0);
}

int cuDeviceGetCount(int *count)
{
    *count = 2;
    return answer(true);
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = FIRST_DEVICE + ordinal;
    return answer(ordinal < 2);
}

int cuDeviceGetUuid_v2(unsigned char *uuid, int device)
{
    memcpy(uuid, fake_cuda.uuid, sizeof fake_cuda.uuid);
    if (device == FIRST_DEVICE) uuid[15] ^= 1;
    return answer(device >= FIRST_DEVICE);
}

int cuCtxCreate_v2(void **context, unsigned flags, int device)
{
    if (answer(flags == 0 && device == FIRST_DEVICE + 1)) return INVALID_VALUE;
    *context = &fake_cuda.contexts;
    fake_cuda.contexts++, fake_cuda.contexts_made++, fake_cuda.current++;
    return 0;
}

int cuCtxDestroy_v2(const void *context)
{
    fake_cuda.contexts -= context == &fake_cuda.contexts;
    return 0;
}

int cuCtxPushCurrent_v2(const void *context)
{
    if (answer(context == &fake_cuda.contexts)) return INVALID_VALUE;
    fake_cuda.current++;
    return 0;
}

int cuCtxPopCurrent_v2(void **context)
{
    *context = &fake_cuda.contexts;
    fake_cuda.current--;
    return 0;
}

int cuModuleLoadData(void **module, const void *image)
{
    if (answer(fake_cuda.current == 1 && image)) return INVALID_VALUE;
    *module = &fake_cuda.modules;
    fake_cuda.modules++;
    return 0;
}

// A kernel has a register for each letter of its name.
int cuModuleGetFunction(size_t *function, const void *module, const char *name)
{
    *function = strlen(name);
    return answer(module == &fake_cuda.modules);
}

int cuFuncGetAttribute(int *value, int attribute, size_t function)
{
    *value = (int)function;
    return answer(attribute == CU_FUNC_ATTRIBUTE_NUM_REGS);
}

int cuModuleUnload(const void *module)
{
    fake_cuda.modules -= module == &fake_cuda.modules;
    return 0;
}

int cuLinkCreate_v2(unsigned count, const int *options, void **values, void **link)
{
    if (answer(fake_cuda.current == 1 && !count && !options && !values)) return INVALID_VALUE;
    *link = &fake_cuda.links;
    fake_cuda.links++;
    return 0;
}

// The options that follow are not looked at.
int cuLinkAddData_v2(const void *link, int type, const char *data, size_t size)
{
    snprintf(fake_cuda.linked, sizeof fake_cuda.linked, "%s", data);
    return answer(link == &fake_cuda.links && type == CU_JIT_INPUT_PTX && data[size - 1] == '\0');
}

int cuLinkComplete(const void *link, void **cubin, size_t *size)
{
    *cubin = fake_cuda.cubin;
    *size = fake_cuda.cubin_size;
    fake_cuda.cubins_made++;
    return answer(link == &fake_cuda.links);
}

int cuLinkDestroy(const void *link)
{
    fake_cuda.links -= link == &fake_cuda.links;
    return 0;
}
