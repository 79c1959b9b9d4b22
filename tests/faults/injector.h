// Makes one chosen request fail: an allocation, a new thread or an OpenCL call. The linker sends
// the library's requests here, and leaves the driver's own alone.
//
// So that a run can be repeated thousands of times, the driver makes only one context, and builds
// each program only once.
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

typedef struct {
    cl_int code;   // What an OpenCL call fails with.
    bool persists; // Every later request fails too.
} fault_kind;

// Lets `spared` requests pass, and fails the next.
void arm_fault(int spared, fault_kind kind);
void disarm_fault(void);

// The function that was first made to fail since the fault was armed, or null.
const char *struck_function(void);

// A new name for the device, which only clGetDeviceInfo knows. What is set up once for each device
// can so be set up again.
cl_device_id make_alias(cl_device_id id);

// Releases the context and the programs. The teardown of a group of tests.
int forget_driver_objects(void **state);
