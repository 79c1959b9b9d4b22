// What is measured: a job, and the layouts of its operands.
#pragma once

#include "cli/command.h"

typedef uint32_t axis_set;
#define AXIS(axis) (1U << (axis))

typedef struct workload workload;

// An accumulating job adds to its destination.
typedef enum { DEVICE_TO_DEVICE, IN_PLACE, ACCUMULATING, HOST_TO_DEVICE, DEVICE_TO_HOST } route;

typedef struct {
    const char *name; // The "op" of the JSON output.
    ndcl_status (*call)(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                        const workload *work);
    ndcl_shape (*result_shape)(const workload *work);
    // Whether `element` belongs at `index` of the result's memory. `stored` is the source's memory.
    bool (*is_right)(const workload *work, const void *stored, int64_t index, const void *element);
    route route;
    ndcl_type result_type; // If it is not the source's.
    bool combines;         // An element of the result depends on those along all of the job's axes.
    ndcl_reduction reduction;
    bool reshapes;         // Its result is in place, but may have another shape.
    bool searches;         // It uses the workload's threshold.
    bool has_second_input; // A row-major array as large as the source, which it follows in memory.
    bool waits;            // Each call does, and all use the same operands: latency is measured.
    double weight;         // Of the source, in what is accumulated.
} job;

extern const job copy_job, rot90_job, reverse_job, upload_job, download_job;
extern const job sum_job, var_job, nanmean_job, argmax_job, find_job, cumsum_job;
extern const job nanvar_job, average_job, read_job;
extern const job copy_in_place_job, rot90_in_place_job, rearrange_job;
extern const job add_job, axpy_job, mix_job, fused_job, loop_job, empty_job, dot_job, search_job;

// Workloads that are also judged together.
typedef struct {
    const char *name;
    const char *median, *worst; // The names of the lines that sum them up, or null.
} group;

// The source is a row-major array of `shape`, flipped and then permuted. The destination is a
// row-major array, flipped.
struct workload {
    char name[32];
    const job *job;
    ndcl_type type;
    bool is_batch; // Only the first axis shrinks to fit a device.
    ndcl_shape shape;
    ndcl_axes order; // None leaves the axes as they are.
    axis_set axes;   // The axes of the source view that the job works along.
    axis_set flips, destination_flips;
    int64_t offset, destination_offset; // Elements past an aligned address.
    double threshold;                   // What a search looks for an element above.
    const group *group;
};

ndcl_axes list_axes(axis_set set);
int64_t count_elements(ndcl_shape shape);

// The axis of the stored array that is `axis` of the source view.
int stored_axis(const workload *work, int axis);

ndcl_type result_type(const workload *work);

// The most elements of the source that one of the result depends on.
int64_t elements_per_result(const workload *work);

// The fewest bytes that the job must read and write in the device's memory.
int64_t traffic(const workload *work);

// The bytes that the larger operand takes, its offset included.
int64_t footprint(const workload *work);

// Halves the longest axis until the footprint is at most `bytes`.
void shrink_to_fit(workload *work, int64_t bytes);
