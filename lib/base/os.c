#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static int outcome(int result)
{
    return result < 0 ? errno : 0;
}

double os_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

const char *os_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *const *os_environment(void)
{
    static const char *const cleared[] = {NULL};
    return environ ? (const char *const *)environ : cleared;
}

file_path os_path(const char *format, ...)
{
    file_path path;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= (int)sizeof path.text) path.text[0] = '\0';
    return path;
}

file_path os_absolute_path(const char *path)
{
    file_path here;
    if (path[0] == '/' || !getcwd(here.text, sizeof here.text)) return os_path("%s", path);
    return os_path("%s/%s", here.text, path);
}

int os_examine(const char *path, file_facts *facts)
{
    struct stat status = {0};
    const int error = outcome(stat(path, &status));
    *facts = (file_facts){
        .size = status.st_size,
        .modified = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9,
        .is_regular = S_ISREG(status.st_mode),
        .anyone_may_write = status.st_mode & S_IWOTH,
    };
    return error;
}

static int read_whole(int file, blob *contents)
{
    struct stat status;
    if (fstat(file, &status)) return errno;
    if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;

    const size_t size = (size_t)status.st_size;
    char *data = malloc(size + 1);
    if (!data) return ENOMEM;
    *contents = (blob){data, 0};
    while (contents->size < size) {
        const ssize_t count = read(file, data + contents->size, size - contents->size);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) contents->size += (size_t)count;
    }
    data[contents->size] = '\0';
    return 0;
}

int os_read_file(const char *path, blob *contents)
{
    *contents = (blob){0};
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return errno;
    const int error = read_whole(file, contents);
    close(file);
    if (error) {
        free(contents->data);
        *contents = (blob){0};
    }
    return error;
}

static int write_file(const char *path, int flags, blob contents)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0664);
    if (file < 0) return errno;
    int error = 0;
    for (size_t done = 0; done < contents.size && !error;) {
        const ssize_t count = write(file, (const char *)contents.data + done, contents.size - done);
        if (count >= 0) done += (size_t)count;
        if (count < 0 && errno != EINTR) error = errno;
    }
    // A network file system may report a full disk only now.
    const int late_error = outcome(close(file));
    return error ? error : late_error;
}

int os_replace_file(const char *path, blob contents)
{
    // Process ids repeat between the hosts and containers that share a directory.
    uint64_t random;
    if (getentropy(&random, sizeof random)) return errno;
    const file_path draft = os_path("%s.%016" PRIx64 ".tmp", path, random);

    int error = write_file(draft.text, O_CREAT | O_EXCL, contents);
    if (!error) error = outcome(rename(draft.text, path));
    if (error) unlink(draft.text);
    return error;
}

int os_make_directory(const char *path, bool is_private)
{
    const mode_t mode = is_private ? 0700 : 0775;
    file_path parent = os_path("%s", path);
    for (char *slash = parent.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent.text, mode);
        *slash = '/';
    }
    return mkdir(path, mode) && errno != EEXIST ? errno : 0;
}
