#include "cli/run/steps/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *library_reason(void)
{
    const char *colon = strstr(ndcl_last_error(), ": ");
    return colon ? colon + 2 : ndcl_last_error();
}

static item trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return (item){start, (int)(end - start)};
}

static bool split(item whole, char separator, item_list *list)
{
    const char *const end = whole.text + whole.length;
    list->count = 0;
    for (const char *start = whole.text; list->count < MAX_ITEMS;) {
        const char *next = memchr(start, separator, (size_t)(end - start));
        list->items[list->count++] = trimmed(start, next ? next : end);
        if (!next) return true;
        start = next + 1;
    }
    return false;
}

exit_status split_argument(const step *s, item_list *list)
{
    list->count = 0;
    if (!s->argument) return SUCCEEDED;
    if (split((item){s->argument, (int)strlen(s->argument)}, ',', list)) return SUCCEEDED;
    return REFUSE(s, "an array has at most %d axes", NDCL_MAX_RANK);
}

exit_status refuse_syntax(const step *s)
{
    return REFUSE(s, "expected %.*s%s", (int)strcspn(s->text, "="), s->text, s->syntax);
}

exit_status split_into(const step *s, int count, item_list *list)
{
    const bool is_split = split((item){s->argument, (int)strlen(s->argument)}, ',', list);
    return is_split && list->count == count ? SUCCEEDED : refuse_syntax(s);
}

item first_item(const step *s)
{
    return trimmed(s->argument, s->argument + strcspn(s->argument, ","));
}

const char *after_first_item(const step *s)
{
    const char *comma = strchr(s->argument, ',');
    return comma ? comma + 1 : NULL;
}

bool item_is(item piece, const char *word)
{
    return strlen(word) == (size_t)piece.length && !memcmp(piece.text, word, strlen(word));
}

static bool read_integer(item piece, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoimax(piece.text, &end, 10);
    return piece.length && end == piece.text + piece.length && !errno && *value != NDCL_OMIT;
}

exit_status parse_integer(const step *s, item piece, int64_t *value)
{
    if (read_integer(piece, value)) return SUCCEEDED;
    return REFUSE(s, "\"%.*s\" is not a 64-bit integer", piece.length, piece.text);
}

static exit_status parse_number(const step *s, item piece, exact_real *value)
{
    char *end;
    *value = parse_exact(piece.text, &end);
    if (piece.length && end == piece.text + piece.length) return SUCCEEDED;
    return REFUSE(s, "\"%.*s\" is not a number", piece.length, piece.text);
}

exit_status parse_scalar(const step *s, item piece, ndcl_type partner, ndcl_array *scalar)
{
    exact_real value;
    TRY(parse_number(s, piece, &value));
    if (partner == NDCL_I64 && type_holds(partner, value))
        *scalar = ndcl_integer((int64_t)integer_bits(value));
    else if (partner == NDCL_U64 && type_holds(partner, value))
        *scalar = ndcl_scalar(NDCL_U64, &(uint64_t){integer_bits(value)});
    else
        *scalar = ndcl_real(value.nearest);
    return SUCCEEDED;
}

exit_status parse_real(const step *s, item piece, double *value)
{
    exact_real number;
    TRY(parse_number(s, piece, &number));
    *value = number.nearest;
    return SUCCEEDED;
}

static const char *axis_name(const workpiece *work, int axis)
{
    const int dimension = dimension_along(&work->trace, axis);
    return dimension < 0 ? "" : work->source->names[dimension];
}

// A shape such as "(TIME=12, 4)".
typedef struct {
    char text[NDCL_MAX_RANK * (NAME_CAPACITY + 24)];
} shape_text;

static shape_text describe_shape(const workpiece *work)
{
    shape_text shape;
    char *end = copy_text(shape.text, "(");
    for (int axis = 0; axis < work->view.rank; axis++) {
        const char *name = axis_name(work, axis);
        end += sprintf(end, "%s%s%s%" PRId64, axis ? ", " : "", name, *name ? "=" : "",
                       work->view.shape[axis]);
    }
    copy_text(end, ")");
    return shape;
}

exit_status parse_axis(const step *s, item piece, const workpiece *work, int *axis)
{
    const int rank = work->view.rank;
    int64_t number;
    if (read_integer(piece, &number)) {
        if (number < -rank || number >= rank)
            return REFUSE(s, "axis %" PRId64 " is out of range for shape %s", number,
                          describe_shape(work).text);
        *axis = (int)(number < 0 ? number + rank : number);
        return SUCCEEDED;
    }
    for (*axis = 0; *axis < rank; ++*axis)
        if (piece.length && item_is(piece, axis_name(work, *axis))) return SUCCEEDED;
    return REFUSE(s, "no axis is named \"%.*s\" in shape %s", piece.length, piece.text,
                  describe_shape(work).text);
}

ndcl_axes every_axis(const workpiece *work)
{
    ndcl_axes axes = {0};
    for (; axes.count < work->view.rank; axes.count++)
        axes.axis[axes.count] = axes.count;
    return axes;
}

exit_status parse_axes(const step *s, const workpiece *work, ndcl_axes *axes)
{
    *axes = s->argument ? (ndcl_axes){0} : every_axis(work);
    item_list list;
    bool is_listed[NDCL_MAX_RANK] = {0};
    TRY(split_argument(s, &list));
    for (int i = 0; i < list.count; i++) {
        int axis;
        TRY(parse_axis(s, list.items[i], work, &axis));
        if (is_listed[axis]) return REFUSE(s, "axis %d is repeated", axis);
        is_listed[axis] = true;
        axes->axis[axes->count++] = axis;
    }
    return SUCCEEDED;
}

exit_status parse_subscript(const step *s, item piece, subscript *result)
{
    item_list parts;
    if (!piece.length || !split(piece, ':', &parts) || parts.count > 3)
        return REFUSE(s, "\"%.*s\" is neither an index nor start:stop:step", piece.length,
                      piece.text);
    int64_t values[] = {NDCL_OMIT, NDCL_OMIT, 1};
    for (int i = 0; i < parts.count; i++)
        if (parts.items[i].length) TRY(parse_integer(s, parts.items[i], &values[i]));
    *result = (subscript){parts.count == 1, values[0], values[1], values[2]};
    return SUCCEEDED;
}
