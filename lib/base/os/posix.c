// What Linux and macOS do alike.
#include "base/os/posix.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char os_path_separator[] = ":";

static int outcome(int result)
{
    return result < 0 ? errno : 0;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static struct timespec time_of(double seconds)
{
    const time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return seconds_of(now);
}

double os_now_ms(void)
{
    return read_clock(CLOCK_MONOTONIC) * 1e3;
}

double os_date(void)
{
    return read_clock(CLOCK_REALTIME);
}

void os_sleep_ms(double ms)
{
    struct timespec rest = time_of(ms / 1e3);
    while (nanosleep(&rest, &rest) && errno == EINTR)
        continue;
}

void os_yield(void)
{
    sched_yield();
}

void os_wait_ms(pthread_cond_t *condition, pthread_mutex_t *mutex, double ms)
{
    const struct timespec deadline = time_of(os_date() + ms / 1e3);
    pthread_cond_timedwait(condition, mutex, &deadline);
}

int os_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

void os_join_thread(pthread_t thread)
{
    pthread_join(thread, NULL);
}

void os_after_fork(void (*handler)(void))
{
    pthread_atfork(NULL, NULL, handler);
}

int os_processor_count(void)
{
    static atomic_int count;
    if (!count) {
        const long online = sysconf(_SC_NPROCESSORS_ONLN);
        atomic_compare_exchange_strong(&count, &(int){0}, online > 1 ? (int)online : 1);
    }
    return count;
}

void *os_allocate_aligned(size_t alignment, size_t bytes)
{
    void *data;
    return posix_memalign(&data, alignment, bytes) ? NULL : data;
}

void os_free_aligned(void *data)
{
    free(data);
}

void *os_allocate_huge_pages(size_t bytes)
{
    void *pages = os_allocate_aligned(HUGE_PAGE_BYTES, bytes);
    if (pages) advise_huge_pages(pages, bytes);
    return pages;
}

bool os_close_text(FILE *stream, blob *text)
{
    (void)text;
    const bool failed = ferror(stream);
    return fclose(stream) == 0 && !failed;
}

void *os_find_function(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    return handle ? dlsym(handle, name) : NULL;
}

void *os_enter_c_locale(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    return plain ? uselocale(plain) : NULL;
}

void os_leave_c_locale(void *earlier)
{
    freelocale(uselocale(earlier));
}

const char *os_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static file_path follow_links(const char *start)
{
    enum { MOST_LINKS = 40 };
    file_path path = os_path("%s", start);
    for (int links = 0; links < MOST_LINKS; links++) {
        file_path target = {""};
        if (readlink(path.text, target.text, sizeof target.text - 1) < 0) break;
        path = *target.text == '/' ? target
                                   : os_path("%s/%s", os_parent_of(path.text).text, target.text);
    }
    return path;
}

file_path os_absolute_path(const char *path)
{
    file_path here;
    if (realpath(path, here.text)) return here;
    const file_path end = follow_links(path);
    if (*end.text == '/' || !getcwd(here.text, sizeof here.text)) return end;
    return os_path("%s/%s", here.text, end.text);
}

bool os_is_absolute(const char *path)
{
    return *path == '/';
}

file_path os_parent_of(const char *path)
{
    file_path copy = os_path("%s", path);
    return os_path("%s", dirname(copy.text));
}

file_path os_pocl_cache(void)
{
    const char *caches = os_variable("XDG_CACHE_HOME"), *home = os_variable(os_home_variable);
    if (caches) return os_path("%s/pocl/kcache", caches);
    return home ? os_path("%s/.cache/pocl/kcache", home) : os_path("/tmp/pocl/kcache");
}

bool os_name_matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, 0) == 0;
}

int os_examine(const char *path, file_facts *facts)
{
    struct stat status = {0};
    const int error = outcome(stat(path, &status));
    *facts = (file_facts){
        .size = status.st_size,
        .modified = seconds_of(time_of_modification(&status)),
        .is_regular = S_ISREG(status.st_mode),
        .owner_may_read = status.st_mode & S_IRUSR,
        .anyone_may_write = status.st_mode & S_IWOTH,
    };
    return error;
}

bool os_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

// Claiming the space also meets a quota, which the file system's free space would not show.
int os_try_room(const char *directory, int64_t bytes)
{
    struct rlimit limit; // To pass it raises a signal.
    if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < (rlim_t)bytes) return EFBIG;

    file_path trial = os_path("%s/XXXXXX", directory);
    const int file = mkstemp(trial.text);
    if (file < 0) return errno;
    unlink(trial.text);
    const int error = reserve_room(file, bytes);
    close(file);
    return error == ENOSPC || error == EDQUOT ? error : 0;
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
    // A network file system answers ESTALE for a file that was removed while it was open.
    return error == ESTALE ? ENOENT : error;
}

enum { USUAL_MODE = 0664 };

static int write_and_close(int file, blob contents)
{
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

static int write_file(const char *path, int flags, blob contents)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC | flags, USUAL_MODE);
    return file < 0 ? errno : write_and_close(file, contents);
}

// Some file systems keep none of this, which is no reason to fail.
static void copy_permissions(int file, const char *old_path, const struct stat *old)
{
    copy_access_list(file, old_path);

    // Another group gets no more than everybody had.
    mode_t mode = old->st_mode & 0777;
    if (fchown(file, old->st_uid, old->st_gid) && fchown(file, (uid_t)-1, old->st_gid))
        mode &= (mode_t)~S_IRWXG | (mode & S_IRWXO) << 3;
    fchmod(file, mode);
}

int os_replace_file(const char *path, blob contents)
{
    // Process ids repeat between the hosts and containers that share a directory.
    uint64_t random;
    if (getentropy(&random, sizeof random)) return errno;
    const file_path draft = os_path("%s.%016" PRIx64 ".tmp", path, random);

    struct stat old;
    const bool inherits = !lstat(path, &old) && S_ISREG(old.st_mode);
    const int file =
        open(draft.text, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, inherits ? 0600 : USUAL_MODE);
    if (file < 0) return errno;
    if (inherits) copy_permissions(file, path, &old);

    int error = write_and_close(file, contents);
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

int os_create_file(const char *path)
{
    return write_file(path, O_CREAT | O_EXCL, (blob){0});
}

int os_append_to_file(const char *path, blob contents)
{
    return write_file(path, O_APPEND, contents);
}

int os_touch(const char *path)
{
    return outcome(utimensat(AT_FDCWD, path, NULL, 0));
}

int os_remove(const char *path)
{
    return outcome(unlink(path));
}

int os_list_directory(const char *path, void (*visit)(const char *name, void *context),
                      void *context)
{
    struct dirent **names;
    const int count = scandir(path, &names, NULL, alphasort);
    if (count < 0) return errno;
    for (int i = 0; i < count; i++) {
        visit(names[i]->d_name, context);
        free(names[i]);
    }
    free(names);
    return 0;
}
