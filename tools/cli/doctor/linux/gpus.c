// GPUs that the system has and OpenCL does not show, and why.
#include "cli/command.h"
#include "cli/doctor/setup.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUSTICL "libRusticlOpenCL"

typedef struct {
    const char *name, *long_name; // A device's vendor contains one of these.
    long pci_id;                  // Of its render nodes, if its driver uses them,
    const char *node;             // and any other file that it opens.
    const char *library, *icd_file;
    const char *package;
    const char *mesa_driver;
} gpu_vendor;

static const gpu_vendor vendors[] = {
    {"NVIDIA", "NVIDIA", 0, "/dev/nvidiactl", "libnvidia-opencl.so", "nvidia.icd",
     "nvidia-opencl-icd (Debian) or libnvidia-compute (Ubuntu); a container needs "
     "NVIDIA_DRIVER_CAPABILITIES=compute",
     NULL},
    {"AMD", "Advanced Micro", 0x1002, "/dev/kfd", "libamdocl64.so", "amdocl64.icd",
     "rocm-opencl-icd or mesa-opencl-icd", "radeonsi"},
    {"Intel", "Intel", 0x8086, NULL, "libigdrcl.so", "intel.icd",
     "intel-opencl-icd or mesa-opencl-icd", "iris"},
};

typedef struct {
    char text[PATH_BYTES];
} path_text;

static path_text under_root(const setup *machine, const char *path, const char *rest)
{
    path_text joined;
    snprintf(joined.text, sizeof joined.text, "%s%s%s", machine->root, path, rest);
    return joined;
}

static long read_id(const char *path)
{
    char text[16] = "";
    FILE *file = fopen(path, "r");
    if (!file) return 0;
    const long id = fgets(text, sizeof text, file) ? strtol(text, NULL, 16) : 0;
    fclose(file);
    return id;
}

enum { MAX_NODES = 2 };

// The vendor's first render node that is in /dev, and its own node. A container's /sys also lists
// the GPUs that it was not given.
static int find_nodes(const setup *machine, const gpu_vendor *vendor, path_text nodes[MAX_NODES])
{
    int count = 0;
    glob_t renderers = {0};
    if (vendor->pci_id)
        glob(under_root(machine, "/dev/dri/renderD*", "").text, 0, NULL, &renderers);
    for (size_t i = 0; i < renderers.gl_pathc && count == 0; i++) {
        const char *name = strrchr(renderers.gl_pathv[i], '/');
        char id_file[NAME_MAX + sizeof "/device/vendor"];
        snprintf(id_file, sizeof id_file, "%s/device/vendor", name);
        if (read_id(under_root(machine, "/sys/class/drm", id_file).text) == vendor->pci_id)
            nodes[count++] = under_root(machine, "/dev/dri", name);
    }
    globfree(&renderers);

    if (!vendor->node) return count;
    nodes[count] = under_root(machine, vendor->node, "");
    return count + (access(nodes[count].text, F_OK) == 0);
}

static bool can_open(report *to, finding severity, const gpu_vendor *vendor, const char *node)
{
    const int file = open(node, O_RDWR | O_CLOEXEC);
    if (file >= 0) return close(file) == 0;

    const int error = errno;
    add_line(to, severity, "the %s GPU is out of reach: %s: %s", vendor->name, node,
             strerror(error));
    struct stat facts;
    const struct group *owners = stat(node, &facts) ? NULL : getgrgid(facts.st_gid);
    if (error == EACCES && owners && owners->gr_gid != 0)
        add_line(to, FIX, "join the group %s (sudo usermod -aG %s \"$USER\"), and log in again",
                 owners->gr_name, owners->gr_name);
    else
        add_line(to, FIX, "get permission to read and write it; in a container, from the host");
    return false;
}

// Empty if it is not installed.
static path_text find_library(const setup *machine, const gpu_vendor *vendor)
{
    static const char *const directories[] = {"/usr/lib*/",
                                              "/usr/lib*/*-*/",
                                              "/usr/lib/*-linux-*/intel-opencl/",
                                              "/usr/local/lib*/intel-opencl/",
                                              "/usr/local/nvidia/lib*/",
                                              "/opt/rocm*/lib/",
                                              "/opt/rocm*/opencl/lib/"};
    char pattern[NAME_MAX];
    snprintf(pattern, sizeof pattern, "%s*", vendor->library);
    path_text library = {""};
    for (size_t i = 0; i < COUNT_OF(directories) && !*library.text; i++) {
        glob_t found = {0};
        if (!glob(under_root(machine, directories[i], pattern).text, 0, NULL, &found))
            snprintf(library.text, sizeof library.text, "%s", found.gl_pathv[0]);
        globfree(&found);
    }
    return library;
}

static bool rusticl_is_off(const setup *machine, const char *driver)
{
    const char *enabled = getenv("RUSTICL_ENABLE");
    return driver && is_registered(machine, RUSTICL) && !(enabled && strstr(enabled, driver));
}

static void explain_driver(report *to, finding severity, const setup *machine,
                           const gpu_vendor *vendor)
{
    const path_text library = find_library(machine, vendor);
    if (is_registered(machine, vendor->library)) {
        add_line(to, severity, "the %s driver is registered, but does not show its GPU",
                 vendor->name);
        add_line(to, FIX,
                 "check that it supports this GPU and matches the kernel's module (restart "
                 "after an update), and that no *_VISIBLE_DEVICES hides the GPU");
    } else if (*library.text) {
        add_line(to, severity, "the %s driver is installed, but not registered", vendor->name);
        add_line(to, FIX, "create %s/%s with this one line: %s", machine->directory,
                 vendor->icd_file, library.text);
    } else if (rusticl_is_off(machine, vendor->mesa_driver)) {
        add_line(to, severity, "rusticl could drive the %s GPU, but is not enabled", vendor->name);
        add_line(to, FIX, "export RUSTICL_ENABLE=%s", vendor->mesa_driver);
    } else {
        add_line(to, NOTE, "the %s GPU has no OpenCL driver", vendor->name);
        add_line(to, FIX, "install %s", vendor->package);
    }
}

void examine_gpus(report *to, const setup *machine)
{
    // It is no fault to leave a second GPU unused, or to have chosen another driver.
    const bool is_served =
        shows_gpu(machine, "") || (machine->is_overridden && machine->device_count);
    const finding severity = is_served ? NOTE : PROBLEM;
    bool misses_gpu = false;
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        if (shows_gpu(machine, vendors[i].name) || shows_gpu(machine, vendors[i].long_name))
            continue;
        path_text nodes[MAX_NODES];
        const int count = find_nodes(machine, &vendors[i], nodes);
        bool is_in_reach = true;
        for (int n = 0; n < count; n++)
            is_in_reach &= can_open(to, severity, &vendors[i], nodes[n].text);
        // A driver that is in order cannot show a GPU that is out of reach.
        if (count && (is_in_reach || !is_registered(machine, vendors[i].library)))
            explain_driver(to, severity, machine, &vendors[i]);
        misses_gpu |= count > 0;
    }
    if (machine->device_count == 0 && !misses_gpu && rusticl_is_off(machine, "llvmpipe")) {
        add_line(to, PROBLEM, "rusticl shows no device until one is enabled");
        add_line(to, FIX,
                 "export RUSTICL_ENABLE with your GPU's Mesa driver, or llvmpipe for the CPU");
    }
}
