#include "store/entry.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static blob sample_file(void)
{
    blob file;
    expect_ok(encode_entry(&(entry){"key: 1\n", {"8 bytes.", 8}, {"a\0b", 3}, true}, &file));
    return file;
}

TEST(an_entry_reads_back_as_it_was_written)
{
    const blob file = sample_file();
    entry contents;
    expect_ok(decode_entry(file, &contents));
    assert_string_equal(contents.key, "key: 1\n");
    assert_int_equal(contents.binary.size, 8);
    assert_string_equal(contents.binary.data, "8 bytes.");
    assert_int_equal(contents.native.size, 3);
    assert_memory_equal(contents.native.data, "a\0b", 3);
    assert_true(contents.awaits_native);
    free(file.data);
}

TEST(the_layout_is_the_documented_one)
{
    const char expected[] = "ndclprog\1\0\0\0\1\0\0\0"
                            "\7\0\0\0\0\0\0\0\10\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"
                            "key: 1\n\0"
                            "8 bytes.\0\0\0\0\0\0\0\0"
                            "a\0b\0\0\0\0";
    const blob file = sample_file();
    assert_int_equal(file.size, sizeof expected + 8);
    assert_memory_equal(file.data, expected, sizeof expected);
    free(file.data);
}

TEST(every_other_length_is_refused)
{
    const blob file = sample_file();
    for (size_t size = 0; size < 2 * file.size; size++) {
        const blob cut = {allocate_items((int64_t)size, 1), size};
        memcpy(cut.data, file.data, size < file.size ? size : file.size);
        assert_int_equal(decode_entry(cut, &(entry){0}), size == file.size ? 0 : NDCL_ERROR_FILE);
        free(cut.data);
    }
    free(file.data);
}

TEST(every_flipped_bit_is_refused)
{
    const blob file = sample_file();
    unsigned char *bytes = file.data;
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
        assert_int_not_equal(decode_entry(file, &(entry){0}), NDCL_OK);
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    free(file.data);
}

TEST(a_newer_format_is_told_from_damage)
{
    const blob file = sample_file();
    ((char *)file.data)[8] = 2;
    expect_error(decode_entry(file, &(entry){0}), NDCL_ERROR_UNSUPPORTED, "it has format 2");
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_reads_back_as_it_was_written),
        cmocka_unit_test(the_layout_is_the_documented_one),
        cmocka_unit_test(every_other_length_is_refused),
        cmocka_unit_test(every_flipped_bit_is_refused),
        cmocka_unit_test(a_newer_format_is_told_from_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
