// The ndcl executable. It needs only the C library, and loads the commands as a module, so that it
// can still explain itself where the OpenCL loader or another library is missing.
#include "cli/doctor/setup.h"
#include "cli/entry.h"
#include "cli/system/process.h"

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
    prepare_terminal();
    command_entry *run;
    const char *reason;
    *(void **)&run = load_function(COMMANDS_MODULE, "ndcl_run_command", &reason);
    if (run) return run(argc, argv);

    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "doctor") == 0) return diagnose(reason);
    }
    fprintf(stderr, "ndcl: cannot start: %s; `ndcl doctor` says more\n", reason);
    return 1;
}
