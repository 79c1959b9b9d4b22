#include "runtime/device.h"

#include "base/sized.h"
#include "base/status.h"
#include "device/errors.h"
#include "device/fork.h"
#include "runtime/handles.h"
#include "runtime/settings.h"
#include "runtime/stream.h"

static object_kind devices = {.size = sizeof(ndcl_device), .fate = "was closed"};

ndcl_status check_device(const ndcl_device *device)
{
    return check_live("device", &devices, device);
}

static void apply_test_settings(physical_device *device, const ndcl_open_options *settings)
{
    if (settings->kernel_shape != NDCL_KERNELS_DEFAULT)
        force_kernel_shape(device,
                           settings->kernel_shape == NDCL_KERNELS_GPU ? SHAPE_GPU : SHAPE_CPU);
    device->traits.always_wide = settings->wide_indices;
}

static ndcl_status create_context(ndcl_device *device, const char *selector)
{
    physical_device *physical = &device->physical;
    TRY(choose_device(selector, physical));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)physical->platform, 0};
    cl_int code;
    device->context = clCreateContext(properties, 1, &physical->id, NULL, NULL, &code);
    return check_cl("create a context", code);
}

static ndcl_status adopt_context(ndcl_device *device, const foreign_context *theirs)
{
    TRY(recognise_device(theirs->id, &device->physical));
    TRY(check_cl("retain the context", clRetainContext(theirs->context)));
    device->context = theirs->context;
    return NDCL_OK;
}

static ndcl_status start_device(ndcl_device *device, const ndcl_open_options *options,
                                const foreign_context *theirs)
{
    ndcl_open_options settings;
    physical_device *physical = &device->physical;
    TRY(resolve_settings(options, &settings));
    TRY(theirs ? adopt_context(device, theirs) : create_context(device, settings.device));
    apply_test_settings(physical, &settings);

    device->pool = empty_pool(physical->info.memory);
    TRY(open_programs(physical, device->context, &settings, &device->programs));
    return create_stream(device, &device->default_stream);
}

ndcl_status open_device(const ndcl_open_options *options, const foreign_context *theirs,
                        ndcl_device **opened)
{
    TRY(check_pointer("device", opened));
    *opened = NULL;
    TRY(check_not_forked());
    ndcl_device *device = create_object(&devices);
    if (!device) return OUT_OF_HOST_MEMORY();
    pthread_mutex_init(&device->lock, NULL);
    open_crew(&device->movers);

    const ndcl_status status = start_device(device, options, theirs);
    if (status)
        ndcl_close(device);
    else
        *opened = device;
    return status;
}

ndcl_status ndcl_open(const ndcl_open_options *options, ndcl_device **device)
{
    return blame(__func__, open_device(options, NULL, device));
}

void ndcl_close(ndcl_device *device)
{
    if (!is_live(device)) return;
    for (ndcl_stream *stream = device->streams, *next; stream; stream = next) {
        next = stream->next;
        destroy_stream(stream);
    }
    close_crew(&device->movers);
    close_handles_of(device);
    trim_pool(device, 0);
    free_all_pinned(device);
    close_programs(device->programs);
    if (device->context) clReleaseContext(device->context);
    pthread_mutex_destroy(&device->lock);
    retire_object(&devices, device);
}

ndcl_status ndcl_get_device_info(const ndcl_device *device, ndcl_device_info *info)
{
    TRY(blame(__func__, check_device(device)));
    return blame(__func__, write_sized("info", info, &device->physical.info, sizeof *info));
}

ndcl_status ndcl_get_counters(ndcl_device *device, ndcl_counters *counters)
{
    TRY(blame(__func__, check_device(device)));
    ndcl_counters totals = {0};
    count_programs(device->programs, &totals);
    totals.launches = atomic_load(&device->launches);
    return blame(__func__, write_sized("counters", counters, &totals, sizeof totals));
}
