// macOS has no loader and no drivers to register: its OpenCL is a part of the system.
#include "cli/doctor/setup.h"
#include "cli/system/process.h"

void examine_drivers(report *to, setup *machine)
{
    (void)machine;
    const char *library = "/System/Library/Frameworks/OpenCL.framework/OpenCL", *reason;
    add_heading(to, "Drivers");
    if (load_function(library, "clGetPlatformIDs", &reason))
        add_line(to, FINE, "Apple's OpenCL, %s", library);
    else
        add_line(to, PROBLEM, "this macOS has no OpenCL: %s", reason);
}
