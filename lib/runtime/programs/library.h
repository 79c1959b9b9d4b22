// For a family whose text and launches come from another library, which may be missing or broken.
// Another family's program then takes the place of each of its own.
#pragma once

#include "device/compiler.h"
#include "program/family.h"

typedef struct library_programs {
    const char *name;

    // Fails if the library cannot be used on this machine.
    ndcl_status (*load)(void);

    // As a family's `assemble`, for a device that is present.
    ndcl_status (*assemble)(const physical_device *device, signature id, char **text);

    // Once this succeeds on a program built from text, no launch of it compiles anything.
    ndcl_status (*finish)(const compiler *driver, signature id, cl_program handle);

    // Whether any call would use the program unless it was told to.
    bool (*is_favoured)(signature id, const device_traits *traits);

    signature (*substitute)(signature id);
} library_programs;
