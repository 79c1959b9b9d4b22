#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_tune.h>
#include <stdlib.h>
#include <string.h>

#define SIZE "scan.w4.group"

static char heard[8192];

static void hear(ndcl_log_level level, const char *line, void *context)
{
    (void)level, (void)context;
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s\n", line);
}

static ndcl_device *open_logged(ndcl_open_options options)
{
    heard[0] = '\0';
    options.kernel_shape = NDCL_KERNELS_GPU;
    options.log = NDCL_LOG_INFO;
    options.log_callback = hear;
    return open_with(options);
}

typedef struct {
    const char *name;
    int value;
} query;

static void answer(const ndcl_tunable *size, void *context)
{
    query *asked = context;
    if (strcmp(size->name, asked->name) == 0) asked->value = size->value;
}

static int size_with(ndcl_open_options options, const char *name)
{
    ndcl_device *device = open_logged(options);
    query asked = {name, 0};
    expect_ok(ndcl_list_tunables(device, NDCL_F32, answer, &asked));
    ndcl_close(device);
    return asked.value;
}

static ndcl_profile_info save(const char *directory, const char *sizes)
{
    ndcl_device *device = open_logged((ndcl_open_options){.cache_dir = directory, .sizes = sizes});
    ndcl_profile_info info = {.size = sizeof info};
    expect_ok(ndcl_save_profile(device));
    expect_ok(ndcl_describe_profile(device, &info));
    ndcl_close(device);
    return info;
}

TEST(a_saved_profile_serves_later_devices_unless_sizes_are_given)
{
    const ndcl_profile_info saved = save("own", SIZE "=64");
    assert_string_equal(saved.source, "");
    assert_int_equal(size_with((ndcl_open_options){.cache_dir = "own"}, SIZE), 64);
    assert_non_null(strstr(heard, saved.destination));
    assert_int_equal(size_with((ndcl_open_options){.cache_dir = "own", .sizes = "usual"}, SIZE),
                     128);
    assert_string_equal(save("own", NULL).source, saved.destination);
}

TEST(in_cache_only_mode_what_was_shipped_comes_before_the_users_profile)
{
    save("own", SIZE "=64");
    save("shipped", SIZE "=256");
    ndcl_open_options options = {.cache_dir = "none", .cache_path = "plain"};
    assert_int_equal(size_with(options, SIZE), 128);
    options.cache_path = "shipped";
    assert_int_equal(size_with(options, SIZE), 256);
    options.cache_dir = "own";
    assert_int_equal(size_with(options, SIZE), 64);
    options.cache_only = 1;
    assert_int_equal(size_with(options, SIZE), 256);
    options.cache_path = "plain";
    assert_int_equal(size_with(options, SIZE), 128);
}

static int size_after_edit(const char *old, const char *new)
{
    const ndcl_profile_info saved = save("own", "reverse.w4.group=64," SIZE "=64");
    blob file;
    assert_int_equal(os_read_file(saved.destination, &file), 0);
    const char *text = file.data, *found = strstr(text, old);
    assert_non_null(found);
    char edited[4096];
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(found - text), text, new,
             found + strlen(old));
    free(file.data);
    put_text(saved.destination, edited);
    return size_with((ndcl_open_options){.cache_dir = "own"}, "reverse.w4.group");
}

TEST(a_profile_that_is_damaged_or_anothers_is_ignored_whole_with_a_reason)
{
    static const char *const edits[][3] = {
        {"profile 1", "profile 2", "first line"},
        {"release: ", "release: 9", "release changed"},
        {"device: ", "device: Other ", "device changed"},
        {"end\n", "", "not whole"},
        {SIZE "=64", SIZE "=65", "cannot take"},
        {SIZE, "scan.w4.grope", "grope"},
    };
    for (int i = 0; i < LENGTH_OF(edits); i++) {
        assert_int_equal(size_after_edit(edits[i][0], edits[i][1]), 128);
        if (!strstr(heard, "ignored the profile") || !strstr(heard, edits[i][2]))
            fail_case("%s", heard);
    }
    assert_int_equal(size_after_edit("profile 1\n", "profile 1\r\n"), 64);
}

TEST(the_log_names_the_profiles_of_other_devices)
{
    save("own", "usual");
    put_text("own/profiles/Other-12345678.txt", "ndcl profile 1\ndevice: Other\nsizes:\nend\n");
    assert_int_equal(size_with((ndcl_open_options){.cache_dir = "own"}, SIZE), 128);
    assert_non_null(strstr(heard, "Other-12345678.txt: release changed"));
}

TEST(a_vendors_name_gives_the_sizes_that_are_meant_for_it)
{
    assert_int_equal(size_with((ndcl_open_options){.sizes = "amd"}, "reduce.w4.row_items"), 64);
    assert_int_equal(size_with((ndcl_open_options){.sizes = "intel"}, "matmul.f32.totals"), 4);
    assert_int_equal(
        size_with((ndcl_open_options){.sizes = "intel,matmul.f32.totals=8"}, "matmul.f32.totals"),
        8);
    assert_int_equal(size_with((ndcl_open_options){.sizes = "other"}, "matmul.f32.slabs"), 1);
    ndcl_device *device;
    expect_error(
        ndcl_open(&(ndcl_open_options){sizeof(ndcl_open_options), .sizes = "arm"}, &device),
        NDCL_ERROR_ARGUMENT, "NDCL_SIZES: \"arm\" is not");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_saved_profile_serves_later_devices_unless_sizes_are_given),
        in_scratch(in_cache_only_mode_what_was_shipped_comes_before_the_users_profile),
        in_scratch(a_profile_that_is_damaged_or_anothers_is_ignored_whole_with_a_reason),
        in_scratch(the_log_names_the_profiles_of_other_devices),
        cmocka_unit_test(a_vendors_name_gives_the_sizes_that_are_meant_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
