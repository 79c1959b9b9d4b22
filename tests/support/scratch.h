// A directory of a test's own, and the files in it.
#pragma once

#include "base/os.h"

// The test runs in an empty working directory, which is removed afterwards.
#define in_scratch(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

void put_text(const char *path, const char *text);
void expect_text(const char *path, const char *text);
bool file_exists(const char *path);
void set_age(const char *path, int seconds);

// The files whose names match a shell pattern, at any depth.
int count_files(const char *directory, const char *pattern);

// Runs `body` in a forked process, which exits with its result.
int start_child(int (*body)(void *argument), void *argument);

// The exit status, or minus the signal that ended the process.
int finish_child(int child);
