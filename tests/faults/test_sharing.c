// Faults in events, and in what passes between devices or to the application.
#include "faults/injector.h"
#include "faults/scene.h"
#include "runtime/streams/event.h"
#include "support/devices/inside.h"

#include <ndcl_dlpack.h>
#include <ndcl_opencl.h>

static ndcl_device *other;

static bool never_give_up(void *context)
{
    (void)context;
    return false;
}

static void order_by_events(void)
{
    ndcl_stream *second;
    ndcl_event *start, *end, *foreign;
    const ndcl_event_options timed = {sizeof timed, .timed = 1};
    ATTEMPT(ndcl_create_stream(device, &second));
    ATTEMPT(ndcl_record_event(second, &start, &timed));
    ATTEMPT(ndcl_continue_after(stream, start));
    ATTEMPT(ndcl_record_event(ndcl_default_stream(other), &foreign, NULL));
    ((event_state *)find_object(HANDLE_EVENT, foreign))->context =
        NULL; // The injector gave both devices the same.
    ATTEMPT(ndcl_continue_after(second, foreign));
    ATTEMPT(ndcl_record_event(second, &end, &timed));

    bool is_done;
    double ms;
    ATTEMPT(ndcl_wait_interruptibly(second, never_give_up, NULL));
    ATTEMPT(ndcl_wait_event(end));
    ATTEMPT(ndcl_query_event(end, &is_done));
    ATTEMPT(ndcl_elapsed_ms(start, end, &ms));
    assert_true(is_done && ms >= 0);
    ndcl_destroy_event(start);
    ndcl_destroy_event(end);
    ndcl_destroy_event(foreign);
    ndcl_destroy_stream(second);
}

static void copy_between_devices(void)
{
    ndcl_stream *second, *far = ndcl_default_stream(other);
    ndcl_array a = {0}, b = {0}, c = {0};
    ATTEMPT(ndcl_create_stream(device, &second));
    ATTEMPT(ndcl_upload(far, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_copy_between(second, ndcl_new(&b), far, ndcl_transpose(a)));
    ATTEMPT(ndcl_copy_between(stream, ndcl_new(&c), second, b));
    expect_floats(&c, VALUES(1, 4, 2, 5, 3, 6));
    expect_ok(ndcl_release(&a) || ndcl_release(&b) || ndcl_trim_memory(other, 0));
    ATTEMPT(ndcl_wait(far)); // Until then it may keep the mark that trimming put in it.
    ndcl_destroy_stream(second);
    expect_no_array_left();
}

static void adopt_what_was_handed_out(void)
{
    ndcl_array a = {0}, b = {0};
    cl_mem memory;
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_get_cl_buffer(a, &memory, NULL));

    ndcl_device *guest;
    ndcl_stream *shared;
    float found[2];
    ATTEMPT(ndcl_adopt_context(NULL, &guest, device_behind(device)->context.id, NULL));
    ATTEMPT(ndcl_adopt_queue(guest, &shared, stream_behind(stream)->queue.id));
    ATTEMPT(ndcl_adopt_buffer(shared, &b, memory, sizeof(float), NDCL_F32, NDCL_SHAPE(2), NULL));
    ATTEMPT(ndcl_download(shared, ndcl_host(found, NDCL_F32, NDCL_SHAPE(2)), b));
    assert_memory_equal(found, counting + 1, sizeof found);
    ndcl_close(guest);
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

static void pass_through_dlpack(void)
{
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    for (int way = 0; way < 3; way++) {
        struct DLManagedTensor *tensor;
        const ndcl_export_options leaving = {sizeof leaving, .to_host = way == 2};
        const ndcl_import_options arriving = {sizeof arriving, .copy = way > 0};
        ATTEMPT(ndcl_export_dlpack(stream, &tensor, a, &leaving));
        ATTEMPT(ndcl_import_dlpack(stream, &b, tensor, &arriving));
        expect_floats(&b, VALUES(1, 2, 3, 4, 5, 6));
    }
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

TEST(events_and_sharing_survive_any_fault)
{
    open_scene();
    other = open_with((ndcl_open_options){0});
    sweep(order_by_events);
    for (int route = 0; route < 2; route++) {
        device_behind(other)->physical.info.shares_host_memory = route;
        sweep(copy_between_devices);
    }
    sweep(adopt_what_was_handed_out);
    sweep(pass_through_dlpack);
    ndcl_close(other);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_and_sharing_survive_any_fault),
    };
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
