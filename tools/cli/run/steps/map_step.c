#include "cli/run/steps/map_step.h"

#include "cli/run/steps/arguments.h"

#include <ndcl_kernel.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The expression may end in a comment.
#define BEFORE "mapped = ("
#define AFTER "\n);"

static exit_status define(const step *s, const ndcl_kernel **kernel)
{
    char *body = malloc(sizeof BEFORE + strlen(s->argument) + sizeof AFTER);
    if (!body) return OUT_OF_MEMORY();
    copy_text(copy_text(copy_text(body, BEFORE), s->argument), AFTER);
    const ndcl_status status = ndcl_define_map(kernel, "step(out T mapped, in T x)", body, NULL);
    free(body);
    return status ? FAIL(FAILED, "map: %s", library_reason()) : SUCCEEDED;
}

// The first error in the compiler's log, less its place, which is in our text and not the user's.
static exit_status refuse_expression(const step *s)
{
    const char *mark = "error: ", *found = strstr(ndcl_last_error(), mark);
    const char *reason = found ? found + strlen(mark) : library_reason();
    const size_t word = strcspn(reason, " ");
    if (word > 0 && reason[word - 1] == ':' && reason[word]) reason += word + 1;
    return REFUSE(s, "not an OpenCL C expression in x: %.*s", (int)strcspn(reason, "\n"), reason);
}

// Some compilers count their errors on standard error, where ours is to be the only line. So what
// is written there during the call is held back, unless the user has asked for a log.
static ndcl_status call_quietly(const workpiece *work, const ndcl_kernel *kernel,
                                ndcl_array *result)
{
    const char *log = getenv("NDCL_LOG");
    FILE *held = log && *log && strcmp(log, "off") != 0 ? NULL : tmpfile();
    const int original = held ? dup(STDERR_FILENO) : -1;
    if (original >= 0) dup2(fileno(held), STDERR_FILENO);
    const ndcl_status status =
        ndcl_call(work->stream, kernel, NDCL_ARGS(ndcl_new(result), work->view));
    if (original >= 0) {
        dup2(original, STDERR_FILENO);
        close(original);
    }
    if (!held) return status;
    if (!status && !fseek(held, 0, SEEK_SET))
        for (int c; (c = fgetc(held)) != EOF;)
            fputc(c, stderr);
    fclose(held);
    return status;
}

exit_status apply_map(const step *s, workpiece *work)
{
    const ndcl_kernel *kernel;
    TRY(define(s, &kernel));
    trace_values(&work->trace, VALUES_REPLACED);
    if (!work->stream)
        return pretend_result(s, work, (ndcl_type)work->view.type, ndcl_shape_of(work->view));

    ndcl_array result = {0};
    const ndcl_status status = call_quietly(work, kernel, &result);
    if (status == NDCL_ERROR_COMPILE) return refuse_expression(s);
    return take_result(s, work, status, &result);
}
