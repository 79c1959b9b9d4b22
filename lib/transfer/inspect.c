// Reading one element, and printing an array.
#include "base/integers.h"
#include "base/os.h"
#include "base/types.h"
#include "call/call.h"
#include "program/text.h"
#include "view/scalar.h"
#include "view/text/array_text.h"

#include <errno.h>
#include <ndcl_math.h>
#include <stdlib.h>
#include <string.h>

static ndcl_status read_item(op_call *call, void *value, int type, const ndcl_array *array,
                             const int64_t *index)
{
    operand source;
    TRY(check_pointer("value", value));
    TRY(check_type("type", type));
    TRY(take_input(call, "array", array, &source));
    if (!index && element_count(array) != 1)
        return FAIL(NDCL_ERROR_SHAPE, "index is null, but the array has shape %s",
                    format_shape_of(array).text);

    // From the last axis, so that a fault names the axis as the caller counts it.
    ndcl_array view = *array;
    for (int axis = array->rank - 1; axis >= 0; axis--)
        view = ndcl_select(view, axis, index ? index[axis] : 0);
    TRY(ndcl_check(view));

    ndcl_array item = {.kind = NDCL_KIND_SCALAR, .type = view.type};
    const ndcl_array host = ndcl_host(item.payload.opaque, (ndcl_type)view.type, NDCL_RANK_0);
    TRY(ndcl_download(call->stream->handle, host, view));
    TRY(convert_scalar("the element", &item, type));
    memcpy(value, item.payload.opaque, (size_t)describe_type(type)->width);
    return NDCL_OK;
}

ndcl_status ndcl_item(ndcl_stream *stream, void *value, ndcl_type type, ndcl_array array,
                      const int64_t *index)
{
    op_call call;
    return RUN_CALL(&call, stream, read_item(&call, value, (int)type, &array, index));
}

// The host's copy of a long axis has both ends and one index between them, which is not shown.
enum { SHORTENED_LENGTH = 2 * EDGE_ITEMS + 1 };

static ndcl_array end_of(ndcl_array view, int axis, bool is_last)
{
    narrow_axis(&view, axis, is_last ? view.shape[axis] - EDGE_ITEMS : 0, EDGE_ITEMS);
    return view;
}

// With a further axis that leads from one end to the other.
static ndcl_array both_ends_of(const ndcl_array *view, int axis)
{
    ndcl_array ends = end_of(*view, axis, false);
    ends.shape[ends.rank] = 2;
    ends.strides[ends.rank++] = (view->shape[axis] - EDGE_ITEMS) * view->strides[axis];
    return ends;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static ndcl_status download_edges(ndcl_stream *stream, ndcl_array host, ndcl_array view)
{
    for (int axis = 0; axis < view.rank; axis++) {
        if (view.shape[axis] < SHORTENED_LENGTH) continue;
        if (view.rank == NDCL_MAX_RANK) {
            TRY(download_edges(stream, end_of(host, axis, false), end_of(view, axis, false)));
            return download_edges(stream, end_of(host, axis, true), end_of(view, axis, true));
        }
        host = both_ends_of(&host, axis);
        view = both_ends_of(&view, axis);
    }
    return ndcl_download(stream, host, view);
}

static ndcl_status write_in_c_locale(FILE *out, const ndcl_array *host, bool is_shortened)
{
    void *earlier = os_enter_c_locale();
    if (!earlier) return OUT_OF_HOST_MEMORY();
    write_array(out, host, is_shortened);
    os_leave_c_locale(earlier);
    return NDCL_OK;
}

static ndcl_status write_view(op_call *call, FILE *out, const ndcl_array *view)
{
    operand source;
    const bool on_host = view->kind == NDCL_KIND_HOST;
    TRY(on_host ? check_array("array", view, NDCL_KIND_HOST)
                : take_input(call, "array", view, &source));
    const bool is_shortened = element_count(view) > MAX_UNSHORTENED;
    if (on_host) return write_in_c_locale(out, view, is_shortened);

    ndcl_shape shape = ndcl_shape_of(*view);
    for (int axis = 0; is_shortened && axis < view->rank; axis++)
        shape.length[axis] = smaller(shape.length[axis], SHORTENED_LENGTH);
    ndcl_array host = row_major(NDCL_KIND_HOST, view->type, shape);
    host.payload.host = calloc((size_t)element_count(&host) + 1, (size_t)element_width(&host));
    if (!host.payload.host) return OUT_OF_HOST_MEMORY();

    ndcl_status status = is_shortened ? download_edges(call->stream->handle, host, *view)
                                      : ndcl_download(call->stream->handle, host, *view);
    if (!status) status = write_in_c_locale(out, &host, is_shortened);
    free(host.payload.host);
    return status;
}

static ndcl_status print(op_call *call, FILE *file, const ndcl_array *view)
{
    TRY(check_pointer("file", file));
    TRY(write_view(call, file, view));
    if (fputc('\n', file) != EOF && !ferror(file)) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "cannot write to the file: %s", strerror(errno));
}

ndcl_status ndcl_print(ndcl_stream *stream, FILE *file, ndcl_array array)
{
    op_call call;
    return RUN_CALL(&call, stream, print(&call, file, &array));
}

static ndcl_status format(op_call *call, char *text, size_t capacity, size_t *length,
                          const ndcl_array *view)
{
    if (capacity) TRY(check_pointer("text", text));
    text_buffer draft;
    TRY(begin_text(&draft));

    char *whole;
    ndcl_status status = write_view(call, draft.out, view);
    const ndcl_status ended = end_text(&draft, &whole);
    if (!status) status = ended;
    if (!status && capacity) snprintf(text, capacity, "%s", whole);
    if (!status && length) *length = draft.text.size;
    free(whole);
    return status;
}

ndcl_status ndcl_format(ndcl_stream *stream, char *text, size_t capacity, size_t *length,
                        ndcl_array array)
{
    op_call call;
    return RUN_CALL(&call, stream, format(&call, text, capacity, length, &array));
}
