// Against DLPack's own header, of which the library uses nothing.
#include "support/arrays/literals.h"
#include "support/devices/gate.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <dlpack/dlpack.h>
#include <ndcl_dlpack.h>
#include <ndcl_opencl.h>

#ifndef DLPACK_MAJOR_VERSION
struct DLManagedTensorVersioned {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
};
#endif

enum { BOOL_CODE = 6, READ_ONLY = 1, IS_COPIED = 2 };

static const ndcl_import_options copying = {sizeof copying, .copy = 1};
static const ndcl_export_options to_host = {sizeof to_host, .to_host = 1};

// Sharing the host's memory needs a CPU, whichever device the other tests use.
static ndcl_device *device, *cpu;
static ndcl_stream *stream, *cpu_stream;

static int open_both(void **state)
{
    (void)state;
    stream = ndcl_default_stream(device = open_with((ndcl_open_options){0}));
    cpu_stream = ndcl_default_stream(cpu = open_with((ndcl_open_options){.device = "cpu"}));
    return 0;
}

static int close_both(void **state)
{
    (void)state;
    ndcl_close(device);
    ndcl_close(cpu);
    return 0;
}

// Another library's tensor of the numbers 1 to 6.
typedef struct {
    DLManagedTensor managed;
    int64_t shape[NDCL_MAX_RANK + 1];
    int32_t values[7];
    int deletions;
    int32_t first_when_deleted;
} produced;

static void note_deletion(DLManagedTensor *self)
{
    produced *tensor = self->manager_ctx;
    tensor->deletions++;
    tensor->first_when_deleted = tensor->values[1];
}

static DLTensor *produce(produced *tensor)
{
    *tensor = (produced){.shape = {2, 3}, .values = {0, 1, 2, 3, 4, 5, 6}};
    tensor->managed = (DLManagedTensor){
        {tensor->values, {kDLCPU, 0}, 2, {kDLInt, 32, 1}, tensor->shape, NULL, sizeof(int32_t)},
        tensor,
        note_deletion};
    return &tensor->managed.dl_tensor;
}

TEST(an_export_describes_the_view_and_keeps_its_buffer)
{
    const uint64_t in_use = memory_of(device).in_use;
    ndcl_array array = array_counting(stream, NDCL_F32, NDCL_SHAPE(2, 3), 0), back = {0};
    DLManagedTensor *managed;
    cl_mem memory;
    expect_ok(ndcl_export_dlpack(stream, &managed, ndcl_rot90(array, 1, 0, 1), NULL));
    expect_ok(ndcl_get_cl_buffer(array, &memory, NULL));
    expect_ok(ndcl_release(&array));

    const DLTensor *tensor = &managed->dl_tensor;
    assert_true(tensor->data == memory && tensor->device.device_type == kDLOpenCL);
    assert_int_equal(tensor->ndim, 2);
    assert_memory_equal(tensor->shape, ((int64_t[]){3, 2}), 16);
    assert_memory_equal(tensor->strides, ((int64_t[]){-1, 3}), 16);
    assert_int_equal(tensor->byte_offset, 8);

    expect_ok(ndcl_import_dlpack(stream, &back, managed, NULL));
    expect_values(stream, back, VALUES(2, 5, 1, 4, 0, 3));
    assert_true(memory_of(device).in_use > in_use);
    expect_ok(ndcl_release(&back));
    assert_int_equal(memory_of(device).in_use, in_use);
}

TEST(every_type_has_its_code_both_ways)
{
    const DLDataType types[] = {{BOOL_CODE, 8, 1},   {kDLInt, 8, 1},      {kDLInt, 16, 1},
                                {kDLInt, 32, 1},     {kDLInt, 64, 1},     {kDLUInt, 8, 1},
                                {kDLUInt, 16, 1},    {kDLUInt, 32, 1},    {kDLUInt, 64, 1},
                                {kDLFloat, 16, 1},   {kDLFloat, 32, 1},   {kDLFloat, 64, 1},
                                {kDLComplex, 64, 1}, {kDLComplex, 128, 1}};
    for (int i = 0; i < LENGTH_OF(types); i++) {
        // Of rank 0, and empty.
        const ndcl_shape shape = i % 2 ? NDCL_RANK_0 : NDCL_SHAPE(2, 0);
        ndcl_array array = {0}, back = {0};
        DLManagedTensor *managed;
        expect_ok(ndcl_allocate(stream, &array, (ndcl_type)(NDCL_BOOL + i), shape));
        expect_ok(ndcl_export_dlpack(stream, &managed, array, NULL));
        assert_memory_equal(&managed->dl_tensor.dtype, &types[i], sizeof *types);
        expect_ok(ndcl_import_dlpack(stream, &back, managed, NULL));
        assert_int_equal(back.type, array.type);
        expect_shape(back, shape);
    }
}

TEST(a_shared_tensor_is_deleted_once_after_its_last_owner_and_its_last_work)
{
    produced tensor;
    produce(&tensor);
    ndcl_array array = {0}, second = {0};
    expect_ok(ndcl_import_dlpack(cpu_stream, &array, &tensor.managed, NULL));
    expect_ok(ndcl_reverse(cpu_stream, array, NDCL_AXES(0)));
    expect_ok(ndcl_retain(&second, array));
    expect_ok(ndcl_release(&array));
    assert_int_equal(tensor.deletions, 0);

    const pthread_t thread = let_go_later(hold_up(cpu_stream));
    expect_ok(ndcl_reverse(cpu_stream, second, NDCL_AXES(1)));
    expect_ok(ndcl_release(&second));
    pthread_join(thread, NULL);
    assert_int_equal(tensor.deletions, 1);
    assert_int_equal(tensor.first_when_deleted, 6);
}

TEST(copies_go_in_and_out_on_any_device)
{
    produced tensor;
    produce(&tensor)->strides = (int64_t[]){1, 2};
    ndcl_array array = {0}, copy = {0};
    expect_ok(ndcl_import_dlpack(stream, &array, &tensor.managed, &copying));
    assert_int_equal(tensor.deletions, 1);

    DLManagedTensor *shared;
    expect_ok(ndcl_export_dlpack(stream, &shared, ndcl_flip(array, NDCL_AXES(0)), NULL));
    expect_ok(ndcl_import_dlpack(stream, &copy, shared, &copying));
    expect_ok(ndcl_reverse(stream, array, NDCL_ALL_AXES));

    struct DLManagedTensorVersioned *out;
    expect_ok(ndcl_export_dlpack_versioned(stream, &out, copy, &to_host));
    assert_true(out->version.major == 1 && out->flags == IS_COPIED);
    assert_true(out->dl_tensor.device.device_type == kDLCPU && out->dl_tensor.byte_offset == 0);
    assert_memory_equal(out->dl_tensor.data, ((int32_t[]){2, 4, 6, 1, 3, 5}), 24);
    out->deleter(out);
}

TEST(a_read_only_tensor_stays_so)
{
    produced tensor;
    struct DLManagedTensorVersioned in = {{1, 3},
                                          .flags = READ_ONLY,
                                          .dl_tensor = *produce(&tensor)},
                                    *out;
    ndcl_array array = {0};
    expect_ok(ndcl_import_dlpack_versioned(cpu_stream, &array, &in, NULL));
    expect_values(cpu_stream, array, VALUES(1, 2, 3, 4, 5, 6));
    expect_error(ndcl_reverse(cpu_stream, array, NDCL_AXES(0)), NDCL_ERROR_ARGUMENT, "read-only");
    expect_error(ndcl_export_dlpack(cpu_stream, &(DLManagedTensor *){0}, array, NULL),
                 NDCL_ERROR_UNSUPPORTED, "versioned");
    expect_ok(ndcl_export_dlpack_versioned(cpu_stream, &out, array, NULL));
    assert_int_equal(out->flags, READ_ONLY);
    out->deleter(out);
    expect_ok(ndcl_release(&array));

    in.version.major = 2;
    expect_error(ndcl_import_dlpack_versioned(cpu_stream, &array, &in, NULL),
                 NDCL_ERROR_UNSUPPORTED, "DLPack 2.3");
}

TEST(a_tensor_whose_data_only_holds_a_buffer_is_refused)
{
    ndcl_array owner = {0}, array = {0};
    struct {
        cl_mem buffer;
        void *host;
    } descriptor = {0}; // As TVM's begins.
    expect_ok(ndcl_allocate(stream, &owner, NDCL_I32, NDCL_SHAPE(7)));
    expect_ok(ndcl_get_cl_buffer(owner, &descriptor.buffer, &(size_t){0}));

    produced tensor;
    DLTensor *described = produce(&tensor);
    described->data = &descriptor;
    described->device.device_type = kDLOpenCL;
    expect_error(ndcl_import_dlpack(stream, &array, &tensor.managed, NULL), NDCL_ERROR_ARGUMENT,
                 "not a cl_mem");
    expect_error(ndcl_import_dlpack(stream, &array, &tensor.managed, &copying), NDCL_ERROR_ARGUMENT,
                 "TVM");
    assert_int_equal(tensor.deletions, 0);
    expect_ok(ndcl_release(&owner));
}

TEST(closing_the_device_deletes_imports_and_leaves_exports_deletable)
{
    ndcl_device *brief = open_with((ndcl_open_options){.device = "cpu"});
    ndcl_stream *own = ndcl_default_stream(brief);
    produced tensor;
    produce(&tensor);
    ndcl_array array = {0}, again = {0};
    DLManagedTensor *first, *second;
    expect_ok(ndcl_import_dlpack(own, &array, &tensor.managed, NULL));
    expect_ok(ndcl_export_dlpack(own, &first, array, NULL));
    expect_ok(ndcl_import_dlpack(own, &again, first, NULL));
    expect_ok(ndcl_export_dlpack(own, &second, again, NULL));
    ndcl_close(brief);
    assert_int_equal(tensor.deletions, 1);
    second->deleter(second);
}

static void expect_refusal(produced *tensor, ndcl_status status, const char *words)
{
    ndcl_array array = {0};
    expect_error(ndcl_import_dlpack(cpu_stream, &array, &tensor->managed, NULL), status, words);
    assert_true(array.kind == NDCL_KIND_UNSET && tensor->deletions == 0);
}

TEST(a_refused_tensor_stays_the_callers)
{
    produced tensor;
    produce(&tensor)->device.device_type = kDLCUDA;
    expect_refusal(&tensor, NDCL_ERROR_UNSUPPORTED, "device type is 2");
    produce(&tensor)->dtype = (DLDataType){kDLBfloat, 16, 1};
    expect_refusal(&tensor, NDCL_ERROR_TYPE, "code 4 with 16 bits");
    produce(&tensor)->dtype.lanes = 4;
    expect_refusal(&tensor, NDCL_ERROR_TYPE, "4 lanes");
    produce(&tensor)->ndim = 17;
    expect_refusal(&tensor, NDCL_ERROR_SHAPE, "17");
    produce(&tensor)->shape = NULL;
    expect_refusal(&tensor, NDCL_ERROR_ARGUMENT, "shape is null");
    produce(&tensor)->shape[0] = -2;
    expect_refusal(&tensor, NDCL_ERROR_SHAPE, "negative");
    produce(&tensor)->data = NULL;
    expect_refusal(&tensor, NDCL_ERROR_ARGUMENT, "null");
    produce(&tensor)->byte_offset = 1;
    expect_refusal(&tensor, NDCL_ERROR_ARGUMENT, "multiple of 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_describes_the_view_and_keeps_its_buffer),
        cmocka_unit_test(every_type_has_its_code_both_ways),
        cmocka_unit_test(a_shared_tensor_is_deleted_once_after_its_last_owner_and_its_last_work),
        cmocka_unit_test(copies_go_in_and_out_on_any_device),
        cmocka_unit_test(a_read_only_tensor_stays_so),
        cmocka_unit_test(a_tensor_whose_data_only_holds_a_buffer_is_refused),
        cmocka_unit_test(closing_the_device_deletes_imports_and_leaves_exports_deletable),
        cmocka_unit_test(a_refused_tensor_stays_the_callers),
    };
    return cmocka_run_group_tests(tests, open_both, close_both);
}
