#include "cli/run/clashes.h"

#include "cli/files/writing.h"

#include <stdlib.h>

static exit_status check_apart(const char *option, const char *name, const char *role,
                               const char *other)
{
    if (!other || !is_same_file(name, other)) return SUCCEEDED;
    return FAIL(WRONG_CALL, "%s %s is also the %s %s", option, name, role, other);
}

static exit_status check_text_file(run_files files, const char *option, const char *name)
{
    if (!name || !*name) return SUCCEEDED;
    for (int i = 0; i <= files.step_count; i++) {
        const char *argument = i ? file_of_step(&files.steps[i - 1]) : files.input;
        if (!argument) continue;
        char path[PATH_BYTES];
        split_input(argument, path);
        TRY(check_apart(option, name, "input", path));
    }
    return check_apart(option, name, "output", files.output);
}

exit_status check_clashes(run_files files)
{
    const char *manifest = getenv("NDCL_RECORD");
    TRY(check_text_file(files, "NDCL_RECORD", manifest));
    TRY(check_text_file(files, "--stats", files.stats));
    return files.stats ? check_apart("--stats", files.stats, "manifest", manifest) : SUCCEEDED;
}

static bool is_cut_down(const input *file, const output *result)
{
    return file->format->holds_more && is_same_file(result->name, file->path) &&
           file->format->holds_more(file, result);
}

bool loses_variables(run_files files, const output *result)
{
    bool loses = is_cut_down(result->source, result);
    for (int i = 0; !loses && i < files.step_count; i++) {
        const char *argument = file_of_step(&files.steps[i]);
        if (!argument) continue;
        input file;
        loses = !open_input(&file, argument, true) && is_cut_down(&file, result);
        close_input(&file);
    }
    return loses;
}
