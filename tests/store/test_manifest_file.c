#include "store/manifest_file.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAMES_CAPACITY = 1024 };

static ndcl_status append_name(const char *name, const char *listing, void *context)
{
    char *names = context;
    snprintf(names + strlen(names), NAMES_CAPACITY - strlen(names), "%s %s", name,
             listing ? listing : "");
    return NDCL_OK;
}

static void expect_names(const char *expected)
{
    char names[NAMES_CAPACITY] = "";
    expect_ok(read_manifest_file("list", NULL, append_name, names));
    assert_string_equal(names, expected);
}

TEST(a_record_is_sorted_and_free_of_repeats)
{
    expect_ok(begin_manifest_file("list"));
    expect_text("list", "ndcl manifest 1\n");
    const char *const names[] = {"b", "d", "a", "b", "c"};
    for (int i = 0; i < LENGTH_OF(names); i++)
        expect_ok(record_signature("list", names[i], NULL));
    expect_text("list", "ndcl manifest 1\na\nb\nc\nd\n");
    assert_int_equal(count_files(".", "*"), 1);
}

TEST(recording_keeps_comments_and_a_kernels_text_in_place)
{
    put_text("list", "# Ours.\nndcl manifest 1\na # first\n| x;\n|#if 0\n\n# Why c.\nc");
    expect_ok(record_signature("list", "b", NULL));
    expect_ok(record_signature("list", "d", NULL));
    expect_ok(record_signature("list", "a", NULL));
    expect_text("list", "# Ours.\nndcl manifest 1\na # first\n| x;\n|#if 0\nb\n\n# Why c.\nc\nd\n");
    expect_names("a x;\n#if 0\nb c d ");
}

TEST(a_file_saved_on_windows_is_read_and_extended)
{
    put_text("list", "\xef\xbb\xbfndcl manifest 1\r\n  a \r\n\r\n");
    expect_ok(record_signature("list", "b", NULL));
    expect_text("list", "\xef\xbb\xbfndcl manifest 1\r\n  a \r\nb\r\n\r\n");
    expect_names("a b ");
}

TEST(a_manifest_past_a_limit_is_refused_before_any_line_is_used)
{
    FILE *file = fopen("list", "w");
    fputs("ndcl manifest 1\n", file);
    for (int i = 1; i < 16384; i++)
        fputs("a\n| text\n", file);
    assert_int_equal(fclose(file), 0);
    expect_ok(record_signature("list", "b", NULL));
    expect_error(record_signature("list", "c", NULL), NDCL_ERROR_FILE, "16384 signatures");

    assert_int_equal(os_append_to_file("list", (blob){"c\n", 2}), 0);
    expect_error(read_manifest_file("list", NULL, NULL, NULL), NDCL_ERROR_FILE, "16384 signatures");
    assert_int_equal(truncate("list", (64 << 20) + 1), 0);
    expect_error(read_manifest_file("list", NULL, NULL, NULL), NDCL_ERROR_FILE, "limit is 64 MiB");
}

TEST(a_record_that_would_make_a_manifest_too_large_to_read_is_refused)
{
    const char start[] = "ndcl manifest 1\na\n#";
    const blob full = {allocate_items(64 << 20, 1), 64 << 20};
    memset(full.data, '-', full.size);
    memcpy(full.data, start, sizeof start - 1);
    assert_int_equal(os_replace_file("list", full), 0);
    free(full.data);
    expect_error(record_signature("list", "b", NULL), NDCL_ERROR_FILE, "limit is 64 MiB");
    expect_names("a ");
}

TEST(another_kind_of_file_or_a_newer_format_is_refused_and_kept)
{
    put_text("list", "my thesis\n");
    expect_error(record_signature("list", "a", NULL), NDCL_ERROR_FILE, "list is not a manifest");
    expect_text("list", "my thesis\n");
    put_text("list", "ndcl manifest 2\n");
    expect_error(record_signature("list", "a", NULL), NDCL_ERROR_UNSUPPORTED, "ndcl manifest 2");
    expect_error(read_manifest_file("list", NULL, append_name, NULL), NDCL_ERROR_UNSUPPORTED,
                 "only");
    expect_text("list", "ndcl manifest 2\n");
}

static int record_letter(void *letter)
{
    return record_signature("list", letter, NULL) || record_signature("list", "shared", NULL);
}

TEST(processes_that_record_together_lose_nothing)
{
    int children[16];
    for (int i = 0; i < LENGTH_OF(children); i++)
        children[i] = start_child(record_letter, (char[]){(char)('p' - i), '\0'});
    for (int i = 0; i < LENGTH_OF(children); i++)
        assert_int_equal(finish_child(children[i]), 0);
    expect_names("a b c d e f g h i j k l m n o p shared ");
}

TEST(recording_keeps_the_mode)
{
    static const mode_t modes[] = {0600, 0640, 0666, 0444};
    expect_ok(begin_manifest_file("list"));
    for (int i = 0; i < LENGTH_OF(modes); i++) {
        struct stat status;
        assert_int_equal(chmod("list", modes[i]), 0);
        expect_ok(record_signature("list", os_path("%d", i).text, NULL));
        assert_int_equal(stat("list", &status), 0);
        assert_int_equal(status.st_mode & 0777, modes[i]);
    }
    expect_names("0 1 2 3 ");
}

TEST(recording_follows_links_even_to_a_file_that_is_yet_to_be_made)
{
    assert_int_equal(os_make_directory("links", false), 0);
    assert_int_equal(symlink("../list", "links/near"), 0);
    assert_int_equal(symlink("links/near", "far"), 0);
    expect_ok(record_signature(os_absolute_path("far").text, "a", NULL));
    expect_ok(record_signature(os_absolute_path("far").text, "b", NULL));
    expect_names("a b ");
}

TEST(a_name_within_another_line_is_still_recorded)
{
    put_text("list", "ndcl manifest 1\nab\n| a\nba\n");
    expect_ok(record_signature("list", "a", NULL));
    expect_names("a ab a\nba ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_record_is_sorted_and_free_of_repeats),
        in_scratch(recording_keeps_comments_and_a_kernels_text_in_place),
        in_scratch(a_file_saved_on_windows_is_read_and_extended),
        in_scratch(a_manifest_past_a_limit_is_refused_before_any_line_is_used),
        in_scratch(a_record_that_would_make_a_manifest_too_large_to_read_is_refused),
        in_scratch(another_kind_of_file_or_a_newer_format_is_refused_and_kept),
        in_scratch(processes_that_record_together_lose_nothing),
        in_scratch(recording_keeps_the_mode),
        in_scratch(recording_follows_links_even_to_a_file_that_is_yet_to_be_made),
        in_scratch(a_name_within_another_line_is_still_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
