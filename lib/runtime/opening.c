#include "runtime/opening.h"

#include "base/status.h"
#include "device/errors.h"
#include "device/fork.h"
#include "runtime/memory/owners.h"
#include "runtime/settings.h"
#include "runtime/streams/stream.h"

#include <stdlib.h>

static void apply_test_settings(physical_device *device, const ndcl_open_options *settings)
{
    if (settings->kernel_shape != NDCL_KERNELS_DEFAULT)
        force_kernel_shape(device,
                           settings->kernel_shape == NDCL_KERNELS_GPU ? SHAPE_GPU : SHAPE_CPU);
    device->traits.always_wide = settings->wide_indices;
}

static ndcl_status create_context(device_state *device, const char *selector)
{
    physical_device *physical = &device->physical;
    TRY(choose_device(selector, physical));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)physical->platform, 0};
    cl_int code;
    device->context.id = clCreateContext(properties, 1, &physical->id, NULL, NULL, &code);
    return check_cl("create a context", code);
}

static ndcl_status adopt_context(device_state *device, const foreign_context *theirs)
{
    TRY(recognise_device(theirs->id, &device->physical));
    TRY(check_cl("retain the context", clRetainContext(theirs->context)));
    device->context.id = theirs->context;
    return NDCL_OK;
}

static ndcl_status start_device(device_state *device, const ndcl_open_options *options,
                                const foreign_context *theirs)
{
    ndcl_open_options settings;
    physical_device *physical = &device->physical;
    device->handle = open_handle(HANDLE_DEVICE, device);
    if (!device->handle) return OUT_OF_HOST_MEMORY();
    TRY(resolve_settings(options, &settings));
    TRY(theirs ? adopt_context(device, theirs) : create_context(device, settings.device));
    apply_test_settings(physical, &settings);

    device->pool = empty_pool(&device->context);
    TRY(open_programs(physical, device->context.id, &settings, &device->programs));
    TRY(choose_sizes(physical, &settings, device->programs, &device->sizes));
    return create_stream(device, &device->default_stream);
}

static void close_device(device_state *device)
{
    while (device->context.queues)
        destroy_stream((stream_state *)device->context.queues);
    if (device->scopes) scopes.close_device(device);
    close_crew(&device->transfers.helpers);
    drop_owners_of(&device->pool);
    drop_tables(&device->tables);
    trim_pool(&device->pool, 0);
    free_all_pinned(&device->pinned);
    close_programs(device->programs);
    if (device->context.id) clReleaseContext(device->context.id);
    pthread_mutex_destroy(&device->context.lock);
    close_handle(HANDLE_DEVICE, device->handle);
    free(device);
}

ndcl_status open_device(const ndcl_open_options *options, const foreign_context *theirs,
                        ndcl_device **opened)
{
    TRY(check_pointer("device", opened));
    *opened = NULL;
    TRY(check_not_forked());
    device_state *device = calloc(1, sizeof *device);
    if (!device) return OUT_OF_HOST_MEMORY();
    device->context.physical = &device->physical;
    device->pool.context = device->pinned.context = &device->context;
    device->transfers.pinned = &device->pinned;
    pthread_mutex_init(&device->context.lock, NULL);
    open_crew(&device->transfers.helpers);

    const ndcl_status status = start_device(device, options, theirs);
    if (status)
        close_device(device);
    else
        *opened = device->handle;
    return status;
}

ndcl_status ndcl_open(const ndcl_open_options *options, ndcl_device **device)
{
    return blame(__func__, open_device(options, NULL, device));
}

void ndcl_close(ndcl_device *device)
{
    device_state *self = find_object(HANDLE_DEVICE, device);
    if (self) close_device(self);
}
