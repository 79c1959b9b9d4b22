// The ndcl executable. It needs only the C library, and loads the commands as a module, so that it
// can still explain itself where the OpenCL loader or another library is missing.
#include "cli/doctor/setup.h"
#include "cli/entry.h"

#include <dlfcn.h>
#include <string.h>

static int diagnose(const char *reason)
{
    report findings = start_report(stdout);
    add_heading(&findings, "Libraries");
    add_line(&findings, PROBLEM, "ndcl cannot start: %s", reason);
    add_line(&findings, FIX, "install the package that has this library");

    setup machine = {.root = ""};
    examine_drivers(&findings, &machine);
    return finish_report(&findings);
}

int main(int argc, char **argv)
{
    command_entry *run = NULL;
    void *module = dlopen(COMMANDS_MODULE, RTLD_NOW);
    if (module) *(void **)&run = dlsym(module, "ndcl_run_command");
    if (run) return run(argc, argv);

    const char *reason = dlerror();
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "doctor") == 0) return diagnose(reason);
    }
    fprintf(stderr, "ndcl: cannot start: %s; `ndcl doctor` says more\n", reason);
    return 1;
}
