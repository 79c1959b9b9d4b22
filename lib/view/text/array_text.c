#include "view/text/array_text.h"

#include "view/text/element_text.h"

#include <string.h>

enum { LINE_WIDTH = 75 };

typedef struct {
    FILE *out;
    const ndcl_array *array;
    bool is_shortened;
    element_style style;
} printer;

static const void *element_at(const ndcl_array *array, int64_t offset)
{
    const int64_t size = (int64_t)ndcl_type_size((ndcl_type)array->type);
    return (const char *)array->payload.host + offset * size;
}

// The index shown after `index`.
static int64_t next_index(const printer *p, int axis, int64_t index)
{
    const int64_t tail = p->array->shape[axis] - EDGE_ITEMS;
    return p->is_shortened && index + 1 == EDGE_ITEMS && tail > EDGE_ITEMS ? tail : index + 1;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static void survey(printer *p, int axis, int64_t offset)
{
    if (axis == p->array->rank) {
        fit_style(&p->style, element_at(p->array, offset));
        return;
    }
    for (int64_t i = 0; i < p->array->shape[axis]; i = next_index(p, axis, i))
        survey(p, axis + 1, offset + i * p->array->strides[axis]);
}

// Spaces wait for the next word, so that none ends a line.
typedef struct {
    int indent, column, spaces;
} row_cursor;

static void print_word(FILE *out, row_cursor *row, const char *word)
{
    const int length = (int)strlen(word);
    if (row->column > row->indent) {
        const bool wraps = row->column + 1 + length > LINE_WIDTH - row->indent;
        if (wraps) fputc('\n', out);
        row->spaces = wraps ? row->indent : row->spaces + 1;
        row->column = wraps ? row->indent : row->column + 1;
    }
    int visible = length;
    while (word[visible - 1] == ' ')
        visible--;
    fprintf(out, "%*s%.*s", row->spaces, "", visible, word);
    row->spaces = length - visible;
    row->column += length;
}

static void print_row(const printer *p, int64_t offset)
{
    const int axis = p->array->rank - 1;
    row_cursor row = {.indent = p->array->rank, .column = p->array->rank};
    for (int64_t i = 0; i < p->array->shape[axis]; i = next_index(p, axis, i)) {
        const void *element = element_at(p->array, offset + i * p->array->strides[axis]);
        print_word(p->out, &row, format_element(&p->style, element).text);
        if (next_index(p, axis, i) > i + 1) print_word(p->out, &row, "...");
    }
    fprintf(p->out, "%*s", row.spaces, "");
}

static void separate_blocks(const printer *p, int axis)
{
    for (int inner = axis + 1; inner < p->array->rank; inner++)
        fputc('\n', p->out);
    fprintf(p->out, "%*s", axis + 1, "");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static void print_block(const printer *p, int axis, int64_t offset)
{
    fputc('[', p->out);
    if (axis == p->array->rank - 1) {
        print_row(p, offset);
    } else {
        for (int64_t i = 0; i < p->array->shape[axis]; i = next_index(p, axis, i)) {
            if (i) separate_blocks(p, axis);
            print_block(p, axis + 1, offset + i * p->array->strides[axis]);
            if (next_index(p, axis, i) == i + 1) continue;
            separate_blocks(p, axis);
            fputs("...", p->out);
        }
    }
    fputc(']', p->out);
}

void write_array(FILE *out, const ndcl_array *array, bool is_shortened)
{
    const ndcl_type type = (ndcl_type)array->type;
    if (!ndcl_count(*array)) {
        fputs("[]", out);
    } else if (!array->rank) {
        fputs(format_scalar(type, element_at(array, array->offset)).text, out);
    } else {
        printer p = {out, array, is_shortened, {.type = type}};
        survey(&p, 0, array->offset);
        print_block(&p, 0, array->offset);
    }
}
