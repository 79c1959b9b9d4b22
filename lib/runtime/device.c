#include "runtime/device.h"

#include "base/sized.h"
#include "base/status.h"
#include "device/errors.h"
#include "device/fork.h"
#include "runtime/memory/owners.h"
#include "runtime/settings.h"
#include "runtime/streams/stream.h"

#include <stdlib.h>

ndcl_status resolve_device(const ndcl_device *handle, device_state **device)
{
    *device = find_object(HANDLE_DEVICE, handle);
    return *device ? NDCL_OK : explain_stale(HANDLE_DEVICE, "device", handle);
}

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
    device->context = clCreateContext(properties, 1, &physical->id, NULL, NULL, &code);
    return check_cl("create a context", code);
}

static ndcl_status adopt_context(device_state *device, const foreign_context *theirs)
{
    TRY(recognise_device(theirs->id, &device->physical));
    TRY(check_cl("retain the context", clRetainContext(theirs->context)));
    device->context = theirs->context;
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

    device->pool = empty_pool(physical->info.memory);
    TRY(open_programs(physical, device->context, &settings, &device->programs));
    return create_stream(device, &device->default_stream);
}

static void close_device(device_state *device)
{
    for (stream_state *stream = device->streams, *next; stream; stream = next) {
        next = stream->next;
        destroy_stream(stream);
    }
    close_crew(&device->movers);
    drop_owners_of(device);
    trim_pool(device, 0);
    free_all_pinned(device);
    close_programs(device->programs);
    if (device->context) clReleaseContext(device->context);
    pthread_mutex_destroy(&device->lock);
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
    pthread_mutex_init(&device->lock, NULL);
    open_crew(&device->movers);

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

ndcl_status ndcl_get_device_info(const ndcl_device *device, ndcl_device_info *info)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    return blame(__func__, write_sized("info", info, &self->physical.info, sizeof *info));
}

ndcl_status ndcl_get_counters(ndcl_device *device, ndcl_counters *counters)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    ndcl_counters totals = {0};
    count_programs(self->programs, &totals);
    totals.launches = atomic_load(&self->launches);
    return blame(__func__, write_sized("counters", counters, &totals, sizeof totals));
}
