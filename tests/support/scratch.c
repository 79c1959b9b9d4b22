#define _GNU_SOURCE // For nftw.
#include "support/scratch.h"

#include "support/harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

enum { OPEN_DIRECTORIES = 16 };

static file_path home, scratch;

int enter_scratch(void **state)
{
    (void)state;
    home = os_absolute_path(".");
    scratch = os_path("%s/scratch-%d-%.0f", home.text, (int)getpid(), os_now_ms() * 1e3);
    umask(022);
    return os_make_directory(scratch.text, true) ? -1 : chdir(scratch.text);
}

static int unlock(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)place;
    return kind == FTW_D ? chmod(path, 0700) : 0;
}

static int discard(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)place;
    return kind == FTW_DP ? rmdir(path) : remove(path);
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
    const time_t then = (time_t)os_date() - seconds;
    assert_int_equal(utime(path, &(struct utimbuf){then, then}), 0);
}

// nftw passes no context.
static const char *counted_pattern;
static int counted;

static int count_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    counted += kind == FTW_F && os_name_matches(path + place->base, counted_pattern);
    return 0;
}

int count_files(const char *directory, const char *pattern)
{
    counted_pattern = pattern;
    counted = 0;
    nftw(directory, count_file, OPEN_DIRECTORIES, FTW_PHYS);
    return counted;
}
