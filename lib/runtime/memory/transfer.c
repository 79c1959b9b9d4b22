#include "runtime/memory/transfer.h"

#include "base/integers.h"
#include "base/os.h"
#include "runtime/memory/memory.h"

#include <string.h>

static cl_int move_directly(cl_command_queue queue, const transfer *job)
{
    cl_mem memory = job->memory->memory;
    const size_t offset = (size_t)job->offset, bytes = (size_t)job->bytes;
    const cl_int code = job->way == UPLOAD ? clEnqueueWriteBuffer(queue, memory, job->waits, offset,
                                                                  bytes, job->host, 0, NULL, NULL)
                                           : clEnqueueReadBuffer(queue, memory, job->waits, offset,
                                                                 bytes, job->host, 0, NULL, NULL);
    if (code || job->waits) return code;

    // After a failure the caller may free the host's memory, so the transfer must be over.
    const cl_int flushed = clFlush(queue);
    if (flushed) finish_queue(job->memory->device, queue);
    return flushed;
}

// A transfer that threads share, each taking the next chunk until none is left.
typedef struct {
    const transfer *job;
    cl_command_queue queue;
    char *mapped;  // The buffer's side of the transfer, if the host can reach it.
    char *staging; // Otherwise a pinned chunk for each thread.
    atomic_int threads;
    atomic_int_fast64_t next;
    _Atomic cl_int failure;
} shared_transfer;

static void copy_chunk(const transfer *chunk, char *device_side)
{
    if (chunk->way == UPLOAD)
        memcpy(device_side, chunk->host, (size_t)chunk->bytes);
    else
        memcpy(chunk->host, device_side, (size_t)chunk->bytes);
}

// Each thread waits for its own chunk, while the others keep the host and the bus busy.
static cl_int stage_chunk(cl_command_queue queue, const transfer *chunk, char *pinned)
{
    transfer crossing = *chunk;
    crossing.host = pinned;
    crossing.waits = true;

    if (chunk->way == UPLOAD) copy_chunk(chunk, pinned);
    const cl_int code = move_directly(queue, &crossing);
    if (chunk->way == DOWNLOAD && !code) copy_chunk(chunk, pinned);
    return code;
}

static void move_chunks(void *argument)
{
    shared_transfer *shared = argument;
    const int64_t thread = atomic_fetch_add(&shared->threads, 1);
    while (!shared->failure) {
        const int64_t start = atomic_fetch_add(&shared->next, TRANSFER_CHUNK_BYTES);
        if (start >= shared->job->bytes) break;

        transfer chunk = *shared->job;
        chunk.host += start;
        chunk.offset += start;
        chunk.bytes = smaller(chunk.bytes - start, TRANSFER_CHUNK_BYTES);
        if (shared->mapped) {
            copy_chunk(&chunk, shared->mapped + start);
            continue;
        }
        const cl_int code =
            stage_chunk(shared->queue, &chunk, shared->staging + thread * TRANSFER_CHUNK_BYTES);
        if (code) shared->failure = code;
    }
}

static int64_t most_threads(const device_state *device)
{
    return device->physical.quirks->knows_no_threads
               ? 1
               : smaller(os_processor_count(), TRANSFER_THREADS);
}

static cl_int move_in_threads(shared_transfer *shared)
{
    device_state *device = shared->job->memory->device;
    const int64_t chunks = shared->job->bytes / TRANSFER_CHUNK_BYTES;
    work_together(&device->movers, (int)smaller(most_threads(device), chunks) - 1, move_chunks,
                  shared);
    return shared->failure;
}

bool maps_in_place(const device_state *device)
{
    const ndcl_device_info *info = &device->physical.info;
    return info->shares_host_memory && info->kind == NDCL_DEVICE_CPU;
}

static cl_int move_through_mapping(cl_command_queue queue, const transfer *job)
{
    cl_int code;
    cl_mem memory = job->memory->memory;
    const cl_map_flags use = job->way == UPLOAD ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    shared_transfer shared = {.job = job};
    shared.mapped = clEnqueueMapBuffer(queue, memory, CL_TRUE, use, (size_t)job->offset,
                                       (size_t)job->bytes, 0, NULL, NULL, &code);
    if (code) return code;

    move_in_threads(&shared);
    code = clEnqueueUnmapMemObject(queue, memory, shared.mapped, 0, NULL, NULL);
    return code ? code : finish_queue(job->memory->device, queue);
}

// Null while pinning would not pay, or if it fails. The caller has the area to itself.
static char *pin_staging(device_state *device, int64_t bytes)
{
    staging_area *area = &device->staging;
    if (!area->data && (area->bytes_missed += bytes) >= TRANSFER_PIN_AFTER_BYTES) {
        area->bytes_missed = 0;
        const saved_message earlier = save_message();
        if (allocate_pinned(device, (size_t)most_threads(device) * TRANSFER_CHUNK_BYTES,
                            &area->data))
            restore_message(&earlier);
    }
    return area->data;
}

static cl_int move_through_staging(stream_state *stream, const transfer *job)
{
    // Earlier work ends first, so that it keeps neither threads spinning nor the area taken.
    cl_int code = finish_queue(stream->device, stream->queue);
    if (code) return code;

    staging_area *area = &stream->device->staging;
    if (atomic_exchange(&area->is_taken, true)) return move_directly(stream->queue, job);

    shared_transfer shared = {.job = job, .queue = stream->queue};
    shared.staging = pin_staging(stream->device, job->bytes);
    code = shared.staging ? move_in_threads(&shared) : move_directly(stream->queue, job);
    area->is_taken = false;
    return code;
}

static cl_int move_by_best_route(stream_state *stream, const transfer *job)
{
    device_state *device = stream->device;
    if (job->bytes < TRANSFER_SPLIT_BYTES) return move_directly(stream->queue, job);
    if (maps_in_place(device) && job->waits) return move_through_mapping(stream->queue, job);
    if (device->physical.info.shares_host_memory || is_pinned(device, job->host))
        return move_directly(stream->queue, job);
    return move_through_staging(stream, job);
}

ndcl_status move_bytes(stream_state *stream, const transfer *job)
{
    cl_int code = move_by_best_route(stream, job);
    if (reclaim_memory_after(stream->device, code)) code = move_by_best_route(stream, job);
    if (!code) {
        if (job->way == UPLOAD || !job->waits) pace_stream(stream);
        return NDCL_OK;
    }
    return memory_failure(stream->device, job->way == UPLOAD ? "upload" : "download",
                          job->memory->bytes, code);
}
