#include "cli/files/format.h"

#include "cli/files/npy_header.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// Both halves of FILE:VARIABLE may hold colons, so the file is the longest prefix that exists.
const char *split_input(const char *argument, char path[PATH_BYTES])
{
    const char *variable = NULL;
    snprintf(path, PATH_BYTES, "%s", argument);
    for (char *colon; access(path, F_OK) && (colon = strrchr(path, ':'));) {
        *colon = '\0';
        variable = argument + (colon - path) + 1;
    }
    return variable;
}

exit_status open_input(input *in, const char *argument, bool raw)
{
    *in = (input){.raw = raw, .marker = exactly(NAN), .descriptor = -1};
    if (strlen(argument) >= sizeof in->path)
        return FAIL(FAILED, "cannot open the input: %s", strerror(ENAMETOOLONG));
    in->variable = split_input(argument, in->path);

    struct stat file;
    in->descriptor = open_for_reading(in->path);
    if (in->descriptor < 0 || fstat(in->descriptor, &file))
        return FAIL(FAILED, "cannot open %s: %s", argument, strerror(errno));
    if (!S_ISREG(file.st_mode)) return FAIL(FAILED, "%s is not a regular file", in->path);
    if (!file.st_size) return FAIL(FAILED, "%s is empty", in->path);
    in->file_size = file.st_size;

    char magic[sizeof NPY_MAGIC] = "";
    if (read_at(in->descriptor, magic, sizeof magic - 1, 0) < 0)
        return FAIL(FAILED, "cannot read %s: %s", in->path, strerror(errno));
    in->format = strcmp(magic, NPY_MAGIC) ? &netcdf_format : &npy_format;
    return in->format->open(in);
}

void close_input(input *in)
{
    if (in->format) in->format->close(in);
    if (in->descriptor >= 0) close(in->descriptor);
}

exit_status choose_output_format(const char *name, const file_format **format)
{
    static const struct {
        const char *ending;
        const file_format *format;
    } endings[] = {
        {".npy", &npy_format},
        {".nc", &netcdf_format},
        {".nc4", &netcdf_format},
        {".cdf", &netcdf_format},
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (strcasecmp(ending, endings[i].ending) != 0) continue;
        *format = endings[i].format;
        return SUCCEEDED;
    }
    return FAIL(WRONG_CALL, "the output's name must end in .npy or .nc, but it is \"%s\"", name);
}
