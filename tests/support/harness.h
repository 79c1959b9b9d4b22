// cmocka, and failures that say which case they belong to.
#pragma once

#include <ndcl.h>
#include <setjmp.h>
#include <stdarg.h>

// cmocka needs the headers above.
#include <cmocka.h>

#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Defines a test that takes no state, and begins with no story.
#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    static void name(void **state)                                                                 \
    {                                                                                              \
        (void)state;                                                                               \
        begin_test(#name);                                                                         \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

// A test that stands for its family in a quick run. tests/quick.cmake looks for this word.
#define SAMPLE_TEST(name) TEST(name)

// NDCL_TEST_SAMPLE=1 runs only a program's first test and those with the word "any" in their name.
void begin_test(const char *name);

// The one test that NDCL_TEST_QUICK asks for, as its family's sample in a quick run, or null.
const char *quick_test(void);

// Whether NDCL_TEST_FULL=1 asks for every signature and for the slow cases.
bool testing_in_full(void);

// The number in an environment variable.
long test_setting(const char *variable, long usual);

// NDCL_TEST_ELEMENTS limits the random shapes, for a simulator. It also leaves out any test that
// needs an array of over 32 times as many elements.
int64_t most_elements(void);
void need_elements(int64_t count);

// A case's story is printed if it fails.
void clear_story(void);
__attribute__((format(PRINTF_STYLE, 1, 2))) void tell(const char *format, ...);
void tell_shape(ndcl_shape shape);
void tell_axes(ndcl_axes axes);

__attribute__((format(PRINTF_STYLE, 3, 4))) _Noreturn void fail_at(const char *file, int line,
                                                                   const char *format, ...);
#define fail_case(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

void expect_status_at(const char *file, int line, ndcl_status status, ndcl_status expected,
                      const char *words);
#define expect_ok(call) expect_status_at(__FILE__, __LINE__, call, NDCL_OK, "")

// The call fails with this status, and its message holds `words`.
#define expect_error(call, status, words) expect_status_at(__FILE__, __LINE__, call, status, words)

void expect_shape(ndcl_array array, ndcl_shape shape);

// Zeroed memory, to be freed with free. Never null.
void *allocate_items(int64_t count, size_t size);
