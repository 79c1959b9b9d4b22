#include "store/inventory.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const key_parts usual = {"copy.w4", "GPU", "1.2", "Maker", "3.0",
                                "580",     "-w",  "",    "text",  NULL};

static store store_with(ndcl_open_options settings)
{
    store cache;
    expect_ok(open_store(&settings, &cache));
    return cache;
}

static store local_store(void)
{
    return store_with((ndcl_open_options){.cache_dir = "cache"});
}

static cache_key key_of(const char *signature)
{
    key_parts parts = usual;
    parts.signature = signature;
    return make_key(&parts);
}

static ndcl_status put(const store *cache, cache_key key, const char *binary)
{
    const entry contents = {.key = key.text, .binary = {(char *)binary, strlen(binary)}};
    return write_entry(cache, key.file_name, &contents);
}

// Null expects that there is no entry.
static ndcl_status get(const store *cache, cache_key key, const char *binary)
{
    blob file;
    entry contents = {0};
    const ndcl_status status = read_entry(cache, WRITABLE_DIR, key.file_name, &file, &contents);
    if (!status && binary) assert_string_equal(file.data ? contents.binary.data : "", binary);
    if (!status && !binary) assert_null(file.data);
    free(file.data);
    return status;
}

static file_path path_of(cache_key key)
{
    return os_path("cache/%s", key.file_name);
}

TEST(a_change_to_any_part_is_a_miss_that_names_the_part)
{
    store cache = local_store();
    const cache_key old = make_key(&usual);
    key_phrase reason = explain_miss(&cache, &old);
    assert_string_equal(reason.text, "no usable entry");
    expect_ok(put(&cache, old, "code"));

    key_parts parts;
    const struct {
        const char **part;
        const char *reason;
    } cases[] = {
        {&parts.driver, "driver changed from \"580\" to \"new\""},
        {&parts.options, "build options changed from \"-w\" to \"new\""},
        {&parts.text, "kernel text changed"},
        {&parts.device, "device changed"},
        {&parts.device_version, "device version changed"},
        {&parts.platform, "platform changed"},
        {&parts.platform_version, "platform version changed"},
        {&parts.environment, "environment changed from \"\" to \"new\""},
        {&parts.signature, "no usable entry"},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        parts = usual;
        *cases[i].part = "new";
        const cache_key key = make_key(&parts);
        expect_ok(get(&cache, key, NULL));
        reason = explain_miss(&cache, &key);
        assert_memory_equal(reason.text, cases[i].reason, strlen(cases[i].reason));
        // Entries that differ in more must not hide the nearest.
        expect_ok(put(&cache, key, "other code"));
    }
    expect_ok(get(&cache, old, "code"));
    close_store(&cache);
}

TEST(an_entry_under_another_programs_name_is_refused)
{
    store cache = local_store();
    expect_ok(put(&cache, key_of("a"), "code"));
    assert_int_equal(rename(path_of(key_of("a")).text, path_of(key_of("b")).text), 0);
    expect_error(get(&cache, key_of("b"), NULL), NDCL_ERROR_FILE, "another program");
    close_store(&cache);
}

TEST(an_entry_past_the_limit_is_neither_read_nor_written)
{
    store cache = local_store();
    const cache_key key = key_of("a");
    const entry vast = {.key = key.text, .binary = {"never read", LARGEST_ENTRY_MIB << 20}};
    expect_error(write_entry(&cache, key.file_name, &vast), NDCL_ERROR_FILE, "limit is 256 MiB");
    expect_ok(put(&cache, key, "code"));
    assert_int_equal(truncate(path_of(key).text, (LARGEST_ENTRY_MIB << 20) + 1), 0);
    expect_error(get(&cache, key, NULL), NDCL_ERROR_FILE, "limit is 256 MiB");
    close_store(&cache);
}

TEST(a_pipe_in_an_entrys_place_does_not_block)
{
    store cache = local_store();
    expect_ok(make_writable_directory(&cache));
    assert_int_equal(mkfifo(path_of(key_of("a")).text, 0600), 0);
    expect_error(get(&cache, key_of("a"), NULL), NDCL_ERROR_FILE, "cannot be read");
    close_store(&cache);
}

TEST(what_anyone_may_write_is_not_trusted)
{
    store cache = local_store();
    expect_ok(put(&cache, key_of("a"), "code"));
    chmod("cache", 01777);
    expect_error(get(&cache, key_of("a"), NULL), NDCL_ERROR_FILE, "not trusted");
    expect_error(put(&cache, key_of("b"), "code"), NDCL_ERROR_FILE, "not trusted");
    chmod("cache", 0775);
    expect_ok(get(&cache, key_of("a"), "code"));
    chmod(path_of(key_of("a")).text, 0666);
    expect_error(get(&cache, key_of("a"), NULL), NDCL_ERROR_FILE, "not trusted");
    close_store(&cache);
}

static void expect_private_default(const char *directory)
{
    store cache = store_with((ndcl_open_options){0});
    expect_ok(put(&cache, key_of("a"), "code"));
    expect_ok(get(&cache, key_of("a"), "code"));
    struct stat status;
    assert_int_equal(stat(directory, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
    close_store(&cache);
}

TEST(the_default_directory_follows_xdg_and_is_private_whatever_the_umask)
{
    const mode_t usual_mask = umask(0);
    setenv("HOME", os_absolute_path("home").text, true);
    setenv("XDG_CACHE_HOME", "relative", true);
    expect_private_default("home/.cache/ndcl");
    setenv("XDG_CACHE_HOME", os_absolute_path("xdg").text, true);
    expect_private_default("xdg/ndcl");
    umask(usual_mask);
}

TEST(sizes_are_read_with_their_units)
{
    const struct {
        const char *text;
        int64_t bytes;
    } sizes[] = {
        {NULL, 1 << 30},     {"0", 0},         {"4096", 4096},      {"2k", 2048},
        {"500M", 500 << 20}, {"1MB", 1 << 20}, {"1.5GiB", 3 << 29}, {"2T", INT64_C(2) << 40}};
    for (int i = 0; i < LENGTH_OF(sizes); i++) {
        store cache = store_with((ndcl_open_options){.cache_max = sizes[i].text});
        assert_int_equal(cache.limit, sizes[i].bytes);
        close_store(&cache);
    }
    const char *const faults[] = {"M", "-1", "1X", "1 G", "1GG", "1e9", "99999999T"};
    for (int i = 0; i < LENGTH_OF(faults); i++)
        expect_error(open_store(&(ndcl_open_options){.cache_max = faults[i]}, &(store){0}),
                     NDCL_ERROR_ARGUMENT, "not a size");
}

typedef struct {
    const store *cache;
    rlim_t room;
    bool is_killed;
} cramped_write;

// The limit on a file's size stops the writer at exactly that byte.
static int write_cramped(void *argument)
{
    const cramped_write *plan = argument;
    signal(SIGXFSZ, plan->is_killed ? SIG_DFL : SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){plan->room, plan->room});
    return (int)put(plan->cache, key_of("a"), "new code");
}

TEST(a_writer_that_is_killed_or_finds_the_disk_full_leaves_the_old_entry)
{
    store cache = local_store();
    expect_ok(put(&cache, key_of("a"), "old code"));
    file_facts whole;
    os_examine(path_of(key_of("a")).text, &whole);

    for (int is_killed = 0; is_killed < 2; is_killed++) {
        for (int64_t room = 0; room < whole.size; room += 7) {
            cramped_write plan = {&cache, (rlim_t)room, is_killed};
            assert_int_equal(finish_child(start_child(write_cramped, &plan)),
                             is_killed ? -SIGXFSZ : NDCL_ERROR_FILE);
            expect_ok(get(&cache, key_of("a"), "old code"));
        }
        assert_int_equal(count_files("cache", "*.tmp") > 0, is_killed);
    }
    cache.limit = 0;
    expect_ok(evict_entries(&cache, &(ndcl_pruned){0}));
    assert_int_equal(count_files("cache", "*"), 0);
    close_store(&cache);
}

TEST(eviction_takes_the_least_recently_used)
{
    store cache = local_store();
    const char *const by_age[] = {"c", "a", "d", "b"};
    for (int i = 0; i < LENGTH_OF(by_age); i++) {
        expect_ok(put(&cache, key_of(by_age[i]), "code"));
        set_age(path_of(key_of(by_age[i])).text, 100 * i);
    }
    ndcl_pruned outcome;
    expect_ok(evict_entries(&cache, &outcome));
    assert_int_equal(outcome.kept, 4);

    cache.limit = (int64_t)outcome.kept_bytes / 2;
    expect_ok(evict_entries(&cache, &outcome));
    assert_int_equal(outcome.removed, 2);
    assert_int_equal(outcome.kept_bytes, cache.limit);
    for (int i = 0; i < LENGTH_OF(by_age); i++)
        expect_ok(get(&cache, key_of(by_age[i]), i < 2 ? "code" : NULL));
    close_store(&cache);
}

TEST(eviction_takes_abandoned_drafts_and_no_file_of_anyone_else)
{
    store cache = local_store();
    expect_ok(make_writable_directory(&cache));
    const file_path ours = path_of(key_of("a"));
    const file_path files[] = {
        os_path("%s.0123456789abcdef.tmp", ours.text),
        os_path("%s.0.claim", ours.text),
        os_path("%s.backup", ours.text),
        os_path("cache/notes.ndcl"),
        os_path("cache/a-0123.ndcl"),
        os_path("cache/thesis.tmp"),
    };
    for (int i = 0; i < LENGTH_OF(files); i++)
        put_text(files[i].text, "text");
    expect_ok(evict_entries(&cache, &(ndcl_pruned){0}));
    assert_int_equal(count_files("cache", "*"), LENGTH_OF(files));

    for (int i = 0; i < LENGTH_OF(files); i++)
        set_age(files[i].text, 86400);
    expect_ok(evict_entries(&cache, &(ndcl_pruned){0}));
    assert_false(file_exists(files[0].text) || file_exists(files[1].text));
    cache.limit = 0;
    expect_ok(evict_entries(&cache, &(ndcl_pruned){0}));
    assert_int_equal(count_files("cache", "*"), LENGTH_OF(files) - 2);
    close_store(&cache);
}

static int write_and_clear(void *argument)
{
    store *cache = argument;
    cache->limit = 0;
    while (!file_exists("enough") && getppid() != 1) {
        if (put(cache, key_of("a"), "code") || evict_entries(cache, &(ndcl_pruned){0})) return 1;
    }
    return 0;
}

TEST(a_reader_beside_prune_finds_a_whole_entry_or_none)
{
    store cache = local_store();
    const int pruner = start_child(write_and_clear, &cache);
    const cache_key key = key_of("a");
    int faults = 0;
    for (int hits = 0, misses = 0; !faults && (hits < 200 || misses < 200);) {
        blob file;
        faults += read_entry(&cache, WRITABLE_DIR, key.file_name, &file, &(entry){0}) != NDCL_OK;
        ++*(file.data ? &hits : &misses);
        free(file.data);
    }
    put_text("enough", "");
    assert_int_equal(finish_child(pruner), 0);
    assert_int_equal(faults, 0);
    close_store(&cache);
}

TEST(a_replaced_entry_keeps_its_mode_unless_that_would_have_it_rejected)
{
    store cache = local_store();
    const cache_key key = make_key(&usual);
    struct stat status;
    expect_ok(put(&cache, key, "old"));
    assert_int_equal(chmod(path_of(key).text, 0600), 0);
    expect_ok(put(&cache, key, "new"));
    assert_int_equal(stat(path_of(key).text, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);

    static const mode_t harmful[] = {0666, 0};
    for (int i = 0; i < LENGTH_OF(harmful); i++) {
        assert_int_equal(chmod(path_of(key).text, harmful[i]), 0);
        expect_ok(put(&cache, key, "newer"));
        expect_ok(get(&cache, key, "newer"));
    }
    close_store(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_change_to_any_part_is_a_miss_that_names_the_part),
        in_scratch(an_entry_under_another_programs_name_is_refused),
        in_scratch(an_entry_past_the_limit_is_neither_read_nor_written),
        in_scratch(a_pipe_in_an_entrys_place_does_not_block),
        in_scratch(what_anyone_may_write_is_not_trusted),
        in_scratch(the_default_directory_follows_xdg_and_is_private_whatever_the_umask),
        in_scratch(sizes_are_read_with_their_units),
        in_scratch(a_writer_that_is_killed_or_finds_the_disk_full_leaves_the_old_entry),
        in_scratch(eviction_takes_the_least_recently_used),
        in_scratch(eviction_takes_abandoned_drafts_and_no_file_of_anyone_else),
        in_scratch(a_reader_beside_prune_finds_a_whole_entry_or_none),
        in_scratch(a_replaced_entry_keeps_its_mode_unless_that_would_have_it_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
