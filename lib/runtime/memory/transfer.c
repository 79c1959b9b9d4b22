#include "runtime/memory/transfer.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/status.h"

#include <string.h>

static cl_int move_directly(const work_queue *queue, const transfer *job)
{
    cl_mem memory = job->memory->memory;
    const size_t offset = (size_t)job->offset, bytes = (size_t)job->bytes;
    const cl_int code = job->way == UPLOAD
                            ? clEnqueueWriteBuffer(queue->id, memory, job->waits, offset, bytes,
                                                   job->host, 0, NULL, NULL)
                            : clEnqueueReadBuffer(queue->id, memory, job->waits, offset, bytes,
                                                  job->host, 0, NULL, NULL);
    if (code || job->waits) return code;

    // After a failure the caller may free the host's memory, so the transfer must be over.
    const cl_int flushed = clFlush(queue->id);
    if (flushed) finish_queue(queue->context, queue->id);
    return flushed;
}

// A transfer that threads share, each taking the next chunk until none is left.
typedef struct {
    const transfer *job;
    const work_queue *queue;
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
static cl_int stage_chunk(const work_queue *queue, const transfer *chunk, char *pinned)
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

static int64_t most_threads(const device_context *context)
{
    return context->physical->quirks->knows_no_threads
               ? 1
               : smaller(os_processor_count(), TRANSFER_THREADS);
}

static cl_int move_in_threads(transfer_gear *gear, shared_transfer *shared)
{
    const int64_t chunks = shared->job->bytes / TRANSFER_CHUNK_BYTES;
    work_together(&gear->helpers, (int)smaller(most_threads(shared->queue->context), chunks) - 1,
                  move_chunks, shared);
    return shared->failure;
}

bool maps_in_place(const device_context *context)
{
    const ndcl_device_info *info = &context->physical->info;
    return info->shares_host_memory && info->kind == NDCL_DEVICE_CPU;
}

static cl_int move_through_mapping(transfer_gear *gear, const work_queue *queue,
                                   const transfer *job)
{
    cl_int code;
    cl_mem memory = job->memory->memory;
    const cl_map_flags use = job->way == UPLOAD ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    shared_transfer shared = {.job = job, .queue = queue};
    shared.mapped = clEnqueueMapBuffer(queue->id, memory, CL_TRUE, use, (size_t)job->offset,
                                       (size_t)job->bytes, 0, NULL, NULL, &code);
    if (code) return code;

    move_in_threads(gear, &shared);
    code = clEnqueueUnmapMemObject(queue->id, memory, shared.mapped, 0, NULL, NULL);
    return code ? code : finish_queue(queue->context, queue->id);
}

// Null while pinning would not pay, or if it fails. The caller has the area to itself.
static char *pin_staging(transfer_gear *gear, int64_t bytes)
{
    if (!gear->staging.data && (gear->staging.bytes_missed += bytes) >= TRANSFER_PIN_AFTER_BYTES) {
        gear->staging.bytes_missed = 0;
        const saved_message earlier = save_message();
        if (allocate_pinned(gear->pinned,
                            (size_t)most_threads(gear->pinned->context) * TRANSFER_CHUNK_BYTES,
                            &gear->staging.data))
            restore_message(&earlier);
    }
    return gear->staging.data;
}

static cl_int move_through_staging(transfer_gear *gear, const work_queue *queue,
                                   const transfer *job)
{
    // Earlier work ends first, so that it keeps neither threads spinning nor the area taken.
    cl_int code = finish_queue(queue->context, queue->id);
    if (code) return code;
    if (atomic_exchange(&gear->staging.is_taken, true)) return move_directly(queue, job);

    shared_transfer shared = {job, queue, .staging = pin_staging(gear, job->bytes)};
    code = shared.staging ? move_in_threads(gear, &shared) : move_directly(queue, job);
    gear->staging.is_taken = false;
    return code;
}

static cl_int move_by_best_route(transfer_gear *gear, const work_queue *queue, const transfer *job)
{
    if (job->bytes < TRANSFER_SPLIT_BYTES) return move_directly(queue, job);
    if (maps_in_place(queue->context) && job->waits) return move_through_mapping(gear, queue, job);
    if (queue->context->physical->info.shares_host_memory || is_pinned(gear->pinned, job->host))
        return move_directly(queue, job);
    return move_through_staging(gear, queue, job);
}

ndcl_status move_bytes(transfer_gear *gear, work_queue *queue, const transfer *job)
{
    buffer_pool *pool = job->memory->pool;
    cl_int code = move_by_best_route(gear, queue, job);
    if (reclaim_memory_after(pool, code)) code = move_by_best_route(gear, queue, job);
    if (code)
        return memory_failure(pool, job->way == UPLOAD ? "upload" : "download", job->memory->bytes,
                              code);
    if (job->way == UPLOAD || !job->waits) pace_queue(queue);
    return NDCL_OK;
}
