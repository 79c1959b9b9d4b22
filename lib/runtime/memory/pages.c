#include "runtime/memory/pages.h"

#include "base/os.h"

// Below this, too much of the last page could go to waste.
enum { LEAST_HUGE_BYTES = 2 * HUGE_PAGE_BYTES };

static void CL_CALLBACK free_pages(cl_mem memory, void *pages)
{
    (void)memory;
    os_free_aligned(pages);
}

// A CPU's driver gives small pages. Each costs a fault when it is first touched, and a transpose
// needs another for every row, far more than the processor can remember.
cl_mem create_pages(const device_context *context, size_t bytes, cl_int *code)
{
    if (!os_has_huge_pages || context->physical->info.kind != NDCL_DEVICE_CPU ||
        bytes < LEAST_HUGE_BYTES)
        return clCreateBuffer(context->id, size_flags(context->physical, bytes), bytes, NULL, code);

    *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    void *pages = os_allocate_huge_pages(bytes);
    if (!pages) return NULL;

    cl_mem memory = clCreateBuffer(context->id, CL_MEM_USE_HOST_PTR, bytes, pages, code);
    if (memory) {
        *code = clSetMemObjectDestructorCallback(memory, free_pages, pages);
        if (*code == CL_SUCCESS) return memory;
        clReleaseMemObject(memory);
    }
    os_free_aligned(pages);
    return NULL;
}
