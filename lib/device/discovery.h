// Finding the devices of all platforms, and choosing one.
#pragma once

#include "base/traits.h"
#include "device/vendors/quirks.h"

#include <CL/cl.h>
#include <ndcl.h>

enum { MAX_DEVICES = 100 };

typedef struct {
    cl_platform_id platform;
    cl_device_id id;
    ndcl_device_info info;
    device_traits traits;
    const driver_quirks *quirks;
    char build_options[128];
    uint64_t plain_allocation; // Bytes in the largest buffer that needs no flag.
    size_t alignment;          // Bytes that divide the address of every buffer.
    compiler_variables variables;
    char chip[16];          // Empty where the name tells which binaries it runs.
    unsigned char uuid[16]; // Only on NVIDIA, whose CUDA driver knows a device by it.
} physical_device;

// `selector` is as NDCL_DEVICE. Null or empty takes the best GPU, else a CPU.
ndcl_status choose_device(const char *selector, physical_device *chosen);

// The device that a sub-device is part of. Any other is its own whole.
cl_device_id whole_device(cl_device_id id);

// One that the application chose. A sub-device has the index of the device that it is part of.
ndcl_status recognise_device(cl_device_id id, physical_device *chosen);

// Whether this is no OpenCL object, but a struct that begins with the handle of one, or with null.
// A driver that is given such a thing crashes.
bool is_holder_of_handle(const physical_device *device, const void *object);

// From the device's quirks, and what it can do.
void choose_build_options(physical_device *device, bool rounds_correctly, bool has_large_buffers);

// The flags that a buffer of this size needs.
cl_mem_flags size_flags(const physical_device *device, size_t bytes);

// The flags of a buffer that lies in the host's memory, pinned.
cl_mem_flags pinning_flags(const physical_device *device);

void force_kernel_shape(physical_device *device, kernel_shape shape);
