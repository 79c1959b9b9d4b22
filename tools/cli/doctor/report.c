#include "cli/doctor/report.h"

#include "cli/command.h"

#include <stdarg.h>
#include <string.h>

static bool is_relevant(const char *variable)
{
    static const char *const starts[] = {"NDCL_",
                                         "OCL_ICD_",
                                         "OPENCL_",
                                         "POCL_",
                                         "RUSTICL_",
                                         "AMD_OCL_",
                                         "IGC_",
                                         "CL_CONFIG_",
                                         "CUDA_CACHE_",
                                         "HSA_OVERRIDE_",
                                         "GPU_DEVICE_ORDINAL=",
                                         "CUDA_VISIBLE_DEVICES=",
                                         "ROCR_VISIBLE_DEVICES=",
                                         "LD_LIBRARY_PATH=",
                                         "LD_PRELOAD="};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (strncmp(variable, starts[i], strlen(starts[i])) == 0) return true;
    }
    return false;
}

report start_report(FILE *out)
{
    char system[1024];
    describe_system(system, sizeof system);
    fprintf(out, "ndcl %s on %s\n", NDCL_VERSION, system);
    for (char **variable = list_environment(); *variable; variable++) {
        if (is_relevant(*variable)) fprintf(out, "  %s\n", *variable);
    }
    return (report){out, 0};
}

void add_heading(report *to, const char *heading)
{
    fprintf(to->out, "\n%s\n", heading);
    fflush(to->out);
}

void add_line(report *to, finding kind, const char *format, ...)
{
    static const char *const labels[] = {
        [FINE] = "ok", [NOTE] = "note", [PROBLEM] = "PROBLEM", [FIX] = "  fix", [DETAIL] = ""};
    to->problems += kind == PROBLEM;
    fprintf(to->out, "  %-9s", labels[kind]);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(to->out, format, arguments);
    va_end(arguments);
    fputc('\n', to->out);
    // A driver may crash in the next step.
    fflush(to->out);
}

int finish_report(report *to)
{
    if (to->problems == 0)
        fputs("\nNo problems found.\n", to->out);
    else
        fprintf(to->out, "\n%d problem%s found.\n", to->problems, to->problems == 1 ? "" : "s");
    return to->problems ? FAILED : SUCCEEDED;
}
