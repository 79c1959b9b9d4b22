// The loader, and the places in the registry that name drivers to it.
#include "cli/doctor/setup.h"
#include "cli/system/process.h"
#include "cli/system/windows/errors.h"

#include <stdlib.h>
#include <string.h>

#define VENDORS "SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define CLASSES "SYSTEM\\CurrentControlSet\\Control\\Class\\"
#define DISPLAY_ADAPTERS CLASSES "{4d36e968-e325-11ce-bfc1-08002be10318}"
#define SOFTWARE_COMPONENTS CLASSES "{5c4c3332-344d-483c-8739-259e934c9cc8}"

static const char install_a_driver[] =
    "install the driver from your GPU's maker; Microsoft's basic display driver has no OpenCL";

static void examine_loader(report *to)
{
    const char *reason;
    if (load_function("OpenCL.dll", "clGetPlatformIDs", &reason)) {
        add_line(to, FINE, "the OpenCL loader, OpenCL.dll");
        return;
    }
    add_line(to, PROBLEM, "there is no OpenCL loader: %s", reason);
    add_line(to, FIX, "%s", install_a_driver);
}

static void examine_library(report *to, setup *machine, const char *named_by, const char *library)
{
    const char *reason;
    if (!load_function(library, "clGetExtensionFunctionAddress", &reason)) {
        add_line(to, severity(machine), "%s names a driver that does not load: %s", named_by,
                 reason);
        add_line(to, FIX, "install the driver again, or remove what is left of it");
        return;
    }
    add_line(to, FINE, "%s names %s", named_by, library);
    const char *slash = strrchr(library, '\\');
    add_registered(machine, slash ? slash + 1 : library);
}

// Each value is named for a library, and is zero unless that is switched off.
static int examine_vendors(report *to, setup *machine)
{
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, VENDORS, 0, KEY_READ, &key)) return 0;
    int count = 0;
    for (;; count++) {
        char library[PATH_BYTES] = "";
        DWORD type, value, length = sizeof library, size = sizeof value;
        const LSTATUS status =
            RegEnumValueA(key, (DWORD)count, library, &length, NULL, &type, (BYTE *)&value, &size);
        if (status && status != ERROR_MORE_DATA) break;
        if (!status && type == REG_DWORD && value == 0) {
            examine_library(to, machine, "HKLM\\" VENDORS, library);
        } else {
            add_line(to, severity(machine), "HKLM\\" VENDORS " has %s switched off", library);
            add_line(to, FIX, "make that value a DWORD of 0");
        }
    }
    RegCloseKey(key);
    return count;
}

static bool read_text(HKEY key, const char *device, const char *value, char text[PATH_BYTES])
{
    return !RegGetValueA(key, device, value, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, text,
                         &(DWORD){PATH_BYTES});
}

// Since Windows 10, a GPU's driver is named in the key of its device, or of a component of that.
static int examine_class(report *to, setup *machine, const char *path, bool are_gpus)
{
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, path, 0, KEY_READ, &key)) return 0;
    int count = 0;
    char device[256], name[PATH_BYTES], library[PATH_BYTES];
    for (DWORD i = 0; !RegEnumKeyA(key, i, device, sizeof device); i++) {
        if (!read_text(key, device, "DriverDesc", name)) continue;
        if (read_text(key, device, "OpenCLDriverName", library)) {
            examine_library(to, machine, name, library);
            count++;
        } else if (are_gpus && !shows_gpu(machine, "")) {
            add_line(to, NOTE, "the display adapter \"%s\" names no OpenCL driver", name);
        }
    }
    RegCloseKey(key);
    return count;
}

void examine_drivers(report *to, setup *machine)
{
    add_heading(to, "Drivers");
    examine_loader(to);
    int count = examine_class(to, machine, DISPLAY_ADAPTERS, true);
    count += examine_class(to, machine, SOFTWARE_COMPONENTS, false);
    count += examine_vendors(to, machine);
    if (count) return;
    add_line(to, severity(machine), "the registry names no OpenCL driver");
    if (!machine->device_count) add_line(to, FIX, "%s", install_a_driver);
}
