// The loader, and the ICD files that name drivers to it.
#include "cli/doctor/setup.h"
#include "cli/system/process.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Null if the library loads and has the function.
static const char *why_unusable(const char *library, const char *function)
{
    const char *reason;
    load_function(library, function, &reason);
    return reason;
}

static void examine_loader(report *to)
{
    const char *library = "libOpenCL.so.1";
    const char *reason = why_unusable(library, "clGetPlatformIDs");
    if (!reason) {
        add_line(to, FINE, "the OpenCL loader, %s", library);
        return;
    }
    add_line(to, PROBLEM, "there is no OpenCL loader: %s", reason);
    add_line(to, FIX, "install ocl-icd-libopencl1 (Debian, Ubuntu) or ocl-icd (Fedora, Arch)");
}

// A process has one copy of each library, and ours may have loaded the system's before the driver.
static const char *fix_for_driver(const char *reason)
{
    if (fnmatch("*: version `*' not found*", reason, 0) == 0)
        return "if the driver came with a newer copy of the first library, put that in LD_PRELOAD";
    return "install the driver again, correct the name, or remove it";
}

static void examine_library(report *to, setup *machine, const char *named_by, const char *library)
{
    const char *reason = why_unusable(library, "clGetExtensionFunctionAddress");
    if (reason) {
        add_line(to, severity(machine), "%s names a driver that does not load: %s", named_by,
                 reason);
        add_line(to, FIX, "%s", fix_for_driver(reason));
        return;
    }
    add_line(to, FINE, "%s names %s", named_by, library);
    const char *slash = strrchr(library, '/');
    add_registered(machine, slash ? slash + 1 : library);
}

static void examine_file(report *to, setup *machine, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        add_line(to, severity(machine), "%s cannot be read: %s", path, strerror(errno));
        add_line(to, FIX, "make it a file that all may read");
        return;
    }
    char library[PATH_BYTES];
    if (!fgets(library, sizeof library, file)) *library = '\0';
    fclose(file);

    library[strcspn(library, "\n")] = '\0';
    if (*library && !strchr(library, '\r')) {
        examine_library(to, machine, path, library);
        return;
    }
    add_line(to, severity(machine), "%s %s", path,
             *library ? "has a Windows line ending" : "is empty");
    add_line(to, FIX, "it must hold the name of the driver's library, and nothing else");
}

static bool is_icd_name(const char *name)
{
    return fnmatch("?*.icd", name, 0) == 0;
}

static int examine_directory(report *to, setup *machine)
{
    struct dirent **names = NULL;
    const int count = scandir(machine->directory, &names, NULL, alphasort);
    int found = 0;
    for (int i = 0; i < count; i++) {
        char path[PATH_BYTES + NAME_MAX + 1];
        snprintf(path, sizeof path, "%s/%s", machine->directory, names[i]->d_name);
        if (is_icd_name(names[i]->d_name)) {
            examine_file(to, machine, path);
            found++;
        }
        free(names[i]);
    }
    free(names);
    return found;
}

// ocl-icd also takes one ICD file, or one library, in place of a directory.
static void examine_chosen(report *to, setup *machine, const char *chosen)
{
    char path[2 * PATH_BYTES];
    struct stat facts;
    snprintf(path, sizeof path, "%s/%s", machine->directory, chosen);
    if (!is_icd_name(chosen))
        examine_library(to, machine, "OCL_ICD_VENDORS", chosen);
    else
        examine_file(to, machine, !strchr(chosen, '/') && !stat(path, &facts) ? path : chosen);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void examine_registry(report *to, setup *machine)
{
    const char *chosen = variable("OCL_ICD_VENDORS"), *directory = variable("OPENCL_VENDOR_PATH");
    struct stat facts;
    if (chosen && !stat(chosen, &facts) && S_ISDIR(facts.st_mode)) {
        directory = chosen;
        chosen = NULL;
    }
    machine->is_overridden = chosen || directory;
    snprintf(machine->directory, sizeof machine->directory, "%s%s", directory ? "" : machine->root,
             directory ? directory : "/etc/OpenCL/vendors");

    if (chosen) {
        examine_chosen(to, machine, chosen);
    } else if (examine_directory(to, machine) == 0) {
        // Other loaders have other places, so there may be devices all the same.
        add_line(to, severity(machine), "%s has no ICD file to name a driver", machine->directory);
        if (machine->device_count == 0)
            add_line(to, FIX,
                     "install your GPU's OpenCL driver, or pocl-opencl-icd to run on the CPU");
    }
    if (machine->is_overridden && machine->device_count == 0)
        add_line(to, FIX,
                 "to use the system's drivers, unset OCL_ICD_VENDORS and OPENCL_VENDOR_PATH");
}

void examine_drivers(report *to, setup *machine)
{
    add_heading(to, "Drivers");
    examine_loader(to);
    examine_registry(to, machine);
    examine_gpus(to, machine);
}
