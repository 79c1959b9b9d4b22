#include "cli/entry.h"
#include "cli/commands.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

static const command *const commands[] = {
    &run_command,   &devices_command, &doctor_command, &precompile_command,
    &cache_command, &source_command,  &bench_command,  &tune_command,
};

static void print_usage(FILE *file)
{
    fprintf(file, "Usage: ndcl COMMAND [--device DEVICE] [--cache-dir DIR] ...\n\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(file, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
    fprintf(file, "\n`ndcl COMMAND --help` describes a command, and `ndcl --version` prints the "
                  "version.\n");
}

static exit_status dispatch(int argc, char **argv)
{
    // The common options may come before the command's name. The command itself reads them.
    static const struct option options[] = {{"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'V'},
                                            {"device", required_argument, NULL, 0},
                                            {"cache-dir", required_argument, NULL, 0},
                                            {0}};
    for (int next = 1, code; (code = getopt_long(argc, argv, "+:h", options, NULL)) != -1;
         next = optind) {
        if (code == ':') return FAIL(WRONG_CALL, "%s needs a value", argv[next]);
        if (code == '?')
            return FAIL(WRONG_CALL, "unknown option %s; see `ndcl --help`", argv[next]);
        if (code == 'h') print_usage(stdout);
        if (code == 'V') printf("ndcl %s\n", ndcl_version());
        if (code) return SUCCEEDED;
    }
    if (optind == argc) {
        print_usage(stderr);
        return WRONG_CALL;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(argv[optind], commands[i]->name)) return start_command(commands[i], argc, argv);
    return FAIL(WRONG_CALL, "unknown command \"%s\"; see `ndcl --help`", argv[optind]);
}

int ndcl_run_command(int argc, char **argv)
{
    const exit_status status = dispatch(argc, argv);
    if (!status && (fflush(stdout) || ferror(stdout)))
        return FAIL(FAILED, "cannot write to standard output: %s", strerror(errno));
    return (int)status;
}
