#include "cli/run/map_step.h"

#include "cli/run/arguments.h"

#include <ndcl_kernel.h>
#include <stdlib.h>
#include <string.h>

// The expression may end in a comment.
#define BEFORE "mapped = ("
#define AFTER "\n);"

static exit_status define(const step *s, const ndcl_kernel **kernel)
{
    char *body = malloc(sizeof BEFORE + strlen(s->argument) + sizeof AFTER);
    if (!body) return OUT_OF_MEMORY();
    stpcpy(stpcpy(stpcpy(body, BEFORE), s->argument), AFTER);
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

exit_status apply_map(const step *s, workpiece *work)
{
    const ndcl_kernel *kernel;
    TRY(define(s, &kernel));
    trace_values(&work->trace, VALUES_REPLACED);
    if (!work->stream)
        return pretend_result(s, work, (ndcl_type)work->view.type, ndcl_shape_of(work->view));

    ndcl_array result = {0};
    const ndcl_status status =
        ndcl_call(work->stream, kernel, NDCL_ARGS(ndcl_new(&result), work->view));
    if (status == NDCL_ERROR_COMPILE) return refuse_expression(s);
    return take_result(s, work, status, &result);
}
