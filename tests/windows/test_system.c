// What lib/base/os/windows.c does differently, and the cache's promises on top of it.
#include "store/inventory.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <errno.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define FOREIGN "\xce\xba\xcf\x81\xcf\x85\xcf\x80\xcf\x84\xce\xae \xe7\xbc\x93\xe5\xad\x98"
#define WIDE_FOREIGN L"\u03ba\u03c1\u03c5\u03c0\u03c4\u03ae \u7f13\u5b58"

TEST(patterns_match_as_the_shells_do)
{
    assert_true(os_name_matches("POCL_EXTRA_BUILD_FLAGS=-I.", "*_BUILD_[FO]*=*"));
    assert_true(os_name_matches(".7.claim", ".[0-9].claim"));
    assert_true(os_name_matches("aab", "*ab") && os_name_matches("", "**"));
    assert_false(os_name_matches(".x.claim", ".[0-9].claim"));
    assert_false(os_name_matches("Float4", "float?"));
    assert_false(os_name_matches("float", "float?"));
    assert_false(os_name_matches("a*b", "a*bc"));
}

TEST(a_path_may_have_a_drive_and_either_slash)
{
    static const char *const parents[][2] = {
        {"C:\\a\\b", "C:\\a"}, {"C:/a", "C:/"}, {"C:a", "C:"}, {"a\\b\\", "a"}, {"a", "."}};
    for (int i = 0; i < LENGTH_OF(parents); i++)
        assert_string_equal(os_parent_of(parents[i][0]).text, parents[i][1]);
    assert_true(os_is_absolute("d:\\x") && os_is_absolute("\\\\host\\share"));
    assert_false(os_is_absolute("x\\y"));
    assert_string_equal(os_absolute_path("a\\..\\b").text,
                        os_path("%s/b", os_absolute_path(".").text).text);
}

static void append_name(const char *name, void *names)
{
    file_path *joined = names;
    *joined = os_path("%s|%s", joined->text, name);
}

TEST(paths_are_utf8_and_may_pass_260_characters)
{
    assert_int_equal(os_make_directory(FOREIGN, false), 0);
    assert_int_equal(_waccess(WIDE_FOREIGN, 0), 0);
    const file_path near = os_path(FOREIGN "/%0130d", 1), far = os_path("%s/%0130d", near.text, 2);
    assert_int_equal(os_make_directory(far.text, false), 0);
    const file_path b = os_path("%s/b", far.text), foreign = os_path("%s/" FOREIGN, far.text);
    put_text(foreign.text, "line\n");
    put_text(b.text, "");
    expect_text(foreign.text, "line\n");

    file_path names = {""};
    assert_int_equal(os_list_directory(far.text, append_name, &names), 0);
    assert_string_equal(names.text, "|.|..|b|" FOREIGN);
    assert_int_equal(os_remove(b.text) || os_remove(foreign.text), 0);
    assert_int_equal(os_remove(b.text), ENOENT);
    // The narrow functions that clean up after a test could not name these.
    assert_int_equal(_wrename(WIDE_FOREIGN, L"plain"), 0);
    assert_int_equal(rename(os_path("plain/%0130d", 1).text, "short"), 0);
}

TEST(the_cache_is_in_local_app_data_and_its_list_has_semicolons)
{
    _wputenv(L"LocalAppData=C:\\" WIDE_FOREIGN);
    store cache;
    expect_ok(open_store(&(ndcl_open_options){.cache_path = "C:\\one;;C:/two"}, &cache));
    assert_int_equal(cache.count, 3);
    assert_string_equal(cache.directories[WRITABLE_DIR].text, "C:/" FOREIGN "/ndcl");
    assert_string_equal(cache.directories[1].text, "C:/one");
    assert_string_equal(cache.directories[2].text, "C:/two");
    close_store(&cache);
}

typedef struct {
    store cache;
    cache_key key;
    atomic_bool has_enough;
    ndcl_status status;
} churn;

static void *write_twice_and_clear(void *argument)
{
    churn *work = argument;
    const entry contents = {.key = work->key.text, .binary = {"code", 4}};
    while (!work->has_enough && !work->status) {
        for (int i = 0; i < 2 && !work->status; i++)
            work->status = write_entry(&work->cache, work->key.file_name, &contents);
        if (!work->status) work->status = evict_entries(&work->cache, &(ndcl_pruned){0});
    }
    if (work->status) print_error("%s\n", ndcl_last_error());
    work->has_enough = true;
    return NULL;
}

// Windows' rules for sharing a file hold between handles, so threads meet them as processes do.
TEST(a_reader_beside_a_writer_and_prune_finds_a_whole_entry_or_none)
{
    const key_parts parts = {"copy.w4", "GPU", "1.2", "Maker", "3.0",
                             "580",     "-w",  "",    "text",  NULL};
    churn work = {.key = make_key(&parts)};
    expect_ok(
        open_store(&(ndcl_open_options){.cache_dir = "cache", .cache_max = "0"}, &work.cache));
    pthread_t writer;
    assert_int_equal(os_start_thread(&writer, write_twice_and_clear, &work), 0);
    int faults = 0;
    for (int hits = 0, misses = 0; !faults && !work.has_enough && (hits < 200 || misses < 200);
         os_sleep_ms(1)) {
        blob file;
        faults += read_entry(&work.cache, WRITABLE_DIR, work.key.file_name, &file, &(entry){0}) !=
                  NDCL_OK;
        ++*(file.data ? &hits : &misses);
        free(file.data);
    }
    work.has_enough = true;
    os_join_thread(writer);
    assert_int_equal(faults, 0);
    assert_int_equal(work.status, NDCL_OK);
    assert_int_equal(count_files("cache", "*"), 0);
    close_store(&work.cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_as_the_shells_do),
        in_scratch(a_path_may_have_a_drive_and_either_slash),
        in_scratch(paths_are_utf8_and_may_pass_260_characters),
        cmocka_unit_test(the_cache_is_in_local_app_data_and_its_list_has_semicolons),
        in_scratch(a_reader_beside_a_writer_and_prune_finds_a_whole_entry_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
