#define _GNU_SOURCE // For nftw.
#include "support/scratch.h"

#include "support/harness.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_DIRECTORIES = 16 };

static file_path home, scratch;

int enter_scratch(void **state)
{
    (void)state;
    home = os_absolute_path(".");
    scratch = os_path("%s/scratch-XXXXXX", home.text);
    umask(022);
    return mkdtemp(scratch.text) ? chdir(scratch.text) : -1;
}

static int unlock(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)place;
    return kind == FTW_D ? chmod(path, 0700) : 0;
}

static int discard(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return chdir(home.text) || nftw(scratch.text, unlock, OPEN_DIRECTORIES, FTW_PHYS) ||
           nftw(scratch.text, discard, OPEN_DIRECTORIES, FTW_PHYS | FTW_DEPTH);
}

void put_text(const char *path, const char *text)
{
    assert_int_equal(os_replace_file(path, (blob){(char *)text, strlen(text)}), 0);
}

void expect_text(const char *path, const char *text)
{
    blob file;
    assert_int_equal(os_read_file(path, &file), 0);
    assert_string_equal(file.data, text);
    free(file.data);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void set_age(const char *path, int seconds)
{
    const struct timespec then = {(time_t)os_date() - seconds, 0};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

// nftw passes no context.
static const char *counted_pattern;
static int counted;

static int count_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    counted += kind == FTW_F && fnmatch(counted_pattern, path + place->base, 0) == 0;
    return 0;
}

int count_files(const char *directory, const char *pattern)
{
    counted_pattern = pattern;
    counted = 0;
    nftw(directory, count_file, OPEN_DIRECTORIES, FTW_PHYS);
    return counted;
}

int start_child(int (*body)(void *argument), void *argument)
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0) return child;
    // A failed assertion must end the child, not return it to the list of tests.
    setenv("CMOCKA_TEST_ABORT", "1", true);
    const int status = body(argument);
    fflush(NULL);
    _exit(status);
}

int finish_child(int child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}
