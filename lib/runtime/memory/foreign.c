#include "runtime/memory/foreign.h"

#include "base/status.h"
#include "device/errors.h"

#include <stdlib.h>

typedef struct {
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    cl_mem parent;
    size_t origin, bytes;
    char *host; // Null without CL_MEM_USE_HOST_PTR.
} memory_facts;

static cl_int examine(cl_mem memory, memory_facts *facts)
{
    const struct {
        cl_mem_info name;
        size_t size;
        void *answer;
    } queries[] = {
        {CL_MEM_CONTEXT, sizeof(cl_context), &facts->context},
        {CL_MEM_TYPE, sizeof facts->type, &facts->type},
        {CL_MEM_FLAGS, sizeof facts->flags, &facts->flags},
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &facts->parent},
        {CL_MEM_OFFSET, sizeof facts->origin, &facts->origin},
        {CL_MEM_SIZE, sizeof facts->bytes, &facts->bytes},
        {CL_MEM_HOST_PTR, sizeof facts->host, &facts->host},
    };
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < sizeof queries / sizeof *queries && !code; i++)
        code =
            clGetMemObjectInfo(memory, queries[i].name, queries[i].size, queries[i].answer, NULL);
    if (!(facts->flags & CL_MEM_USE_HOST_PTR)) facts->host = NULL;
    return code;
}

// Kernels count on the alignment that OpenCL promises of a buffer, but a driver that works in the
// host's memory hands them whatever address it was given.
static ndcl_status check_alignment(const device_context *context, const char *host)
{
    const size_t alignment = context->physical->alignment;
    if ((uintptr_t)host % alignment == 0) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT,
                "the buffer uses the host's memory at %p, which is no multiple of %zu bytes; align "
                "that, or use ndcl_wrap",
                (const void *)host, alignment);
}

static ndcl_status check_usable(const device_context *context, const memory_facts *facts)
{
    if (facts->context != context->id)
        return FAIL(NDCL_ERROR_HANDLE, "the buffer belongs to another context than the stream; "
                                       "open the device with ndcl_adopt_context");
    if (facts->type != CL_MEM_OBJECT_BUFFER)
        return FAIL(NDCL_ERROR_ARGUMENT, "the memory object is an image or a pipe, not a buffer");
    if (facts->flags & CL_MEM_WRITE_ONLY)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "the buffer is CL_MEM_WRITE_ONLY, but kernels may read it");
    return facts->host ? check_alignment(context, facts->host) : NDCL_OK;
}

ndcl_status adopt_memory(buffer_pool *pool, cl_mem memory, buffer **adopted)
{
    const device_context *context = pool->context;
    if (is_holder_of_handle(context->physical, memory))
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "%p is not a cl_mem, but another library's record of one, as in TVM's OpenCL "
                    "tensors; copy such a tensor to the host first",
                    (void *)memory);

    memory_facts facts = {0};
    TRY(check_cl("examine the buffer", examine(memory, &facts)));
    if (!context->physical->info.shares_host_memory) facts.host = NULL;
    TRY(check_usable(context, &facts));

    buffer *fresh = malloc(sizeof *fresh);
    if (!fresh) return OUT_OF_HOST_MEMORY();
    *fresh = (buffer){
        .pool = pool,
        .memory = memory,
        .bytes = (int64_t)facts.bytes,
        .wrapped = facts.host,
        .references = 1,
        .parent = facts.parent,
        .origin = (int64_t)facts.origin,
        .is_read_only = facts.flags & CL_MEM_READ_ONLY,
        .is_closed_to_host =
            facts.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY),
        .queue = SEVERAL_QUEUES,
        .is_exposed = true,
    };
    clRetainMemObject(memory);
    *adopted = fresh;
    return NDCL_OK;
}

static cl_mem whole_of(const buffer *part)
{
    return part->parent ? part->parent : part->memory;
}

bool find_distance(const buffer *a, const buffer *b, int64_t *bytes)
{
    if (!a->is_exposed || !b->is_exposed) return false;
    const bool are_parts = whole_of(a) == whole_of(b);
    *bytes = are_parts ? b->origin - a->origin : (intptr_t)b->wrapped - (intptr_t)a->wrapped;
    return are_parts || (a->wrapped && b->wrapped);
}
