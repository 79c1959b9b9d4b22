// What vendors and drivers do differently, where OpenCL offers no query for it.
#ifndef NDCL_DEVICE_QUIRKS_H
#define NDCL_DEVICE_QUIRKS_H

#include <ndcl.h>

typedef struct {
    const char *platform; // Part of the platform's name.
    // The variables that steer its compiler, by the start of "NAME=value". Null ends the list.
    const char *variables[10];
    // It compiles again at a kernel's first launch on a small grid, and on a large one. A binary
    // holds only what was launched before the binary was first asked for.
    bool compiles_at_launch;
    // Processes can race in its own cache, so a failed build deserves a second try.
    bool builds_can_race;
    // Its binaries are PTX, which is compiled again when loaded. This library makes machine code
    // of them.
    const char *ptx_linker;
} driver_quirks;

// Never null.
const driver_quirks *find_quirks(const char *platform_name);

// Work-items that run in step on a GPU with this PCI vendor id.
int vendor_wave_size(uint32_t vendor_id);

typedef struct {
    char text[1024];
} compiler_variables;

// Those that are set in `environment`, sorted and separated by spaces.
compiler_variables list_compiler_variables(const driver_quirks *quirks,
                                           const char *const *environment);

#endif
