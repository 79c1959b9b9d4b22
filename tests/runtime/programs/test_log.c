#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int lines[NDCL_LOG_DEBUG + 1];
    int misses;
} tally;

static void count_line(ndcl_log_level level, const char *line, void *context)
{
    tally *seen = context;
    seen->lines[level]++;
    if (strstr(line, "reverse.w4: miss") == line && !strchr(line, '\n')) seen->misses++;
}

// A miss in cache-only mode gives lines of both levels, and costs no compile.
static tally log_a_miss(ndcl_log_level level)
{
    tally seen = {0};
    ndcl_device *device = open_with((ndcl_open_options){.cache_dir = "empty",
                                                        .cache_only = 1,
                                                        .log = (int32_t)level,
                                                        .log_callback = count_line,
                                                        .log_context = &seen});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array array = array_counting(stream, NDCL_F32, NDCL_SHAPE(3), 0);
    expect_error(ndcl_reverse(stream, array, NDCL_ALL_AXES), NDCL_ERROR_NOT_CACHED, "");
    ndcl_close(device);
    return seen;
}

TEST(a_callback_takes_the_lines_of_its_level_and_by_default_those_of_info)
{
    unsetenv("NDCL_LOG");
    const tally usual = log_a_miss(NDCL_LOG_DEFAULT), all = log_a_miss(NDCL_LOG_DEBUG);
    assert_true(usual.misses == 1 && usual.lines[NDCL_LOG_INFO] == 1 &&
                !usual.lines[NDCL_LOG_DEBUG]);
    assert_true(all.misses == 1 && all.lines[NDCL_LOG_DEBUG] > 0);
    assert_int_equal(log_a_miss(NDCL_LOG_OFF).misses, 0);
    setenv("NDCL_LOG", "off", true);
    assert_int_equal(log_a_miss(NDCL_LOG_DEFAULT).misses, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_callback_takes_the_lines_of_its_level_and_by_default_those_of_info),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
