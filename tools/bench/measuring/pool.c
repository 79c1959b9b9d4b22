#include "bench/measuring/pool.h"

#include "bench/random.h"

#include <inttypes.h>
#include <stdlib.h>

static void choose_sizes(const ndcl_device_info *info, pool *memory)
{
    const int64_t allowed = lesser((int64_t)info->max_allocation, (int64_t)info->memory / 4);
    memory->largest = lesser(1024 * MIB, allowed / MIB * MIB);

    // A CPU is slower, so it gets the least size that its cache cannot flatter.
    const int64_t past_cache = 8 * (int64_t)info->cache;
    if (info->kind == NDCL_DEVICE_CPU)
        memory->largest = lesser(memory->largest, past_cache > 256 * MIB ? past_cache : 256 * MIB);
    memory->bytes = lesser(allowed / MIB * MIB, 2 * memory->largest);
}

// All 32 bits are used, so that the low bytes are random too, for the narrow types.
static void fill_with_random(float *values, int64_t count)
{
    uint64_t seed = 0;
    for (int64_t i = 0; i + 1 < count; i += 2) {
        const uint64_t bits = random_bits(&seed);
        values[i] = (float)(int32_t)bits * 0x1p-31F;
        values[i + 1] = (float)(int32_t)(bits >> 32) * 0x1p-31F;
    }
}

static exit_status allocate_on_host(ndcl_array *block, int64_t bytes)
{
    void *data = malloc((size_t)bytes);
    if (!data) return FAIL(FAILED, "out of host memory for %" PRId64 " bytes", bytes);
    *block = ndcl_host(data, NDCL_F32, NDCL_SHAPE(bytes / (int64_t)sizeof(float)));
    block->payload.host = data; // As it is already, but the analyser cannot see that.
    return SUCCEEDED;
}

exit_status open_pool(ndcl_device *device, pool *memory)
{
    *memory = (pool){.stream = ndcl_default_stream(device)};
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(device, &info)));
    choose_sizes(&info, memory);

    TRY(allocate_on_host(&memory->host_source, memory->bytes));
    TRY(allocate_on_host(&memory->host_destination, memory->bytes));
    fill_with_random(memory->host_source.payload.host, ndcl_count(memory->host_source));
    TRY(checked(ndcl_upload(memory->stream, ndcl_new(&memory->source), memory->host_source)));
    // Filled too, so that its pages exist before anything is timed.
    return checked(ndcl_copy(memory->stream, ndcl_new(&memory->destination), memory->source));
}

void close_pool(pool *memory)
{
    ndcl_release(&memory->source);
    ndcl_release(&memory->destination);
    free(memory->host_source.payload.host);
    free(memory->host_destination.payload.host);
}

// No view function changes the type, but an array is a plain struct over untyped memory.
ndcl_array part_of(const ndcl_array *block, ndcl_type type, int64_t skipped, int64_t count)
{
    ndcl_array part = *block;
    part.flags &= ~NDCL_FLAG_OWNER;
    part.type = (int32_t)type;
    part.offset = skipped;
    part.shape[0] = count;
    return part;
}
