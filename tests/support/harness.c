#include "support/harness.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char story[4096];

bool testing_in_full(void)
{
    const char *value = getenv("NDCL_TEST_FULL");
    return value && strcmp(value, "1") == 0;
}

long test_setting(const char *variable, long usual)
{
    const char *value = getenv(variable);
    return value && *value ? strtol(value, NULL, 10) : usual;
}

int64_t most_elements(void)
{
    return test_setting("NDCL_TEST_ELEMENTS", LONG_MAX);
}

void need_elements(int64_t count)
{
    if (count / 32 > most_elements()) skip();
}

static bool has_word_any(const char *name)
{
    return strncmp(name, "any_", strlen("any_")) == 0 || strstr(name, "_any_");
}

const char *quick_test(void)
{
    return getenv("NDCL_TEST_QUICK");
}

void begin_test(const char *name)
{
    static int begun;
    clear_story();
    if (quick_test() && strcmp(name, quick_test()) != 0) skip();
    if (begun++ && !has_word_any(name) && test_setting("NDCL_TEST_SAMPLE", 0)) skip();
}

void clear_story(void)
{
    story[0] = '\0';
}

void tell(const char *format, ...)
{
    const size_t used = strlen(story);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(story + used, sizeof story - used, format, arguments);
    va_end(arguments);
}

void tell_shape(ndcl_shape shape)
{
    tell("(");
    for (int axis = 0; axis < shape.rank; axis++)
        tell("%s%" PRId64, axis ? "," : "", shape.length[axis]);
    tell(")");
}

void tell_axes(ndcl_axes axes)
{
    tell(axes.all ? "(all" : "(");
    for (int i = 0; i < axes.count; i++)
        tell("%s%" PRId32, i ? "," : "", axes.axis[i]);
    tell(")");
}

void fail_at(const char *file, int line, const char *format, ...)
{
    if (story[0]) fprintf(stderr, "%s\n", story);
    clear_story();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort(); // cmocka has jumped out, but does not declare that it does.
}

void expect_status_at(const char *file, int line, ndcl_status status, ndcl_status expected,
                      const char *words)
{
    const char *message = status ? ndcl_last_error() : "";
    if (status != expected)
        fail_at(file, line, "expected status %d, got %d: %s", expected, status, message);
    if (!strstr(message, words)) fail_at(file, line, "\"%s\" lacks \"%s\"", message, words);
}

void expect_shape(ndcl_array array, ndcl_shape shape)
{
    expect_ok(ndcl_check(array));
    if (array.rank == shape.rank &&
        memcmp(array.shape, shape.length, (size_t)shape.rank * sizeof(int64_t)) == 0)
        return;
    tell("\nexpected ");
    tell_shape(shape);
    tell(", got ");
    tell_shape(ndcl_shape_of(array));
    fail_case("the shape is wrong");
}

void *allocate_items(int64_t count, size_t size)
{
    void *items = calloc((size_t)count + 1, size);
    if (!items) fail_case("out of memory for %" PRId64 " items", count);
    return items;
}
