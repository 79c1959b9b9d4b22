// OpenCL objects of our own, which record what a library would have done with real ones.
//
// CLBlast keeps its programs only in memory, and has no way to be given one. But the ICD loader
// sends each call to the table of functions that its first argument points to. So CLBlast is handed
// objects whose table is ours: it works out a program's text and the launches, and we do the rest.
// It never holds an object of the driver's, and shares no cache with an application's own calls.
//
// Any call on a stand-in either works or marks the recording as failed.
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

enum { MAX_RECORDED_LAUNCHES = 6, MAX_RECORDED_ARGUMENTS = 24, KERNEL_NAME_CAPACITY = 48 };

// The caller's buffers are numbered from 0. The library may create one more.
enum { NO_BUFFER = -1, SCRATCH_BUFFER = 3, STAND_IN_BUFFERS };

typedef struct {
    int buffer; // If there is none, the argument is the value.
    size_t size;
    unsigned char value[16];
} recorded_argument;

typedef struct {
    char kernel[KERNEL_NAME_CAPACITY];
    cl_uint rank, argument_count;
    size_t grid[3], group[3];
    recorded_argument arguments[MAX_RECORDED_ARGUMENTS];
} recorded_launch;

typedef struct {
    const char *text; // Of the kernels' program. It lasts until the next recording begins.
    size_t scratch_bytes;
    bool has_failed; // The library asked for something that cannot be recorded.
    int count;
    recorded_launch launches[MAX_RECORDED_LAUNCHES];
} recording;

// Whether OpenCL's functions here are an ICD loader's, without which a stand-in must not be used.
bool accepts_stand_ins(cl_device_id device);

// Nothing below is thread-safe, and neither are OpenCL calls on what it returns.

// Stands in for the device, and for its platform, a context and a queue. It is the same for the
// life of the process. Null if there is no memory for it.
void *stand_in_for(cl_device_id device);

cl_mem stand_in_buffer(int number);

// Clears `into`, which then takes all that is done with stand-ins until the recording ends.
void begin_recording(recording *into);
void end_recording(void);
