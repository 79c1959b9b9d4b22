#include "cli/files/npy_header.h"

#include "cli/files/host.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define SPACE " \t\r\n"

enum { MAGIC_SIZE = sizeof NPY_MAGIC - 1, MAX_DICTIONARY = 1 << 16, DATA_ALIGNMENT = 64 };

static const char host_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

// NumPy's code for a type, such as "f4", is the first letter of our name and the size.
typedef struct {
    char text[24];
} type_code;

static type_code code_of(ndcl_type type)
{
    type_code code;
    snprintf(code.text, sizeof code.text, "%c%zu", ndcl_type_name(type)[0], ndcl_type_size(type));
    return code;
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

// The text after "'key':", or null.
static const char *value_of(const char *dictionary, const char *key)
{
    const char *at = strstr(dictionary, key);
    if (!at || !is_quote(at[strlen(key)])) return NULL;
    at += strlen(key) + 1;
    at += strspn(at, SPACE);
    return *at == ':' ? at + 1 + strspn(at + 1, SPACE) : NULL;
}

static exit_status damaged(const char *name, const char *key)
{
    return FAIL(FAILED, "%s is damaged: its header has no valid '%s'", name, key);
}

static const char *describe_kind(char kind)
{
    if (kind == 'O') return "Python objects";
    if (kind == 'S' || kind == 'U') return "strings";
    if (kind == 'M' || kind == 'm') return "dates or durations";
    return kind == 'V' ? "records" : "an unsupported type";
}

static exit_status parse_type(const char *name, const char *text, npy_header *header)
{
    if (!text || !is_quote(*text++)) return damaged(name, "descr");

    const bool has_order = *text && strchr("<>|=", *text);
    const char *code = text + has_order;
    const size_t length = strcspn(code, "'\"");
    for (ndcl_type type = NDCL_BOOL; ndcl_type_name(type); type++) {
        const type_code known = code_of(type);
        if (strlen(known.text) != length || strncmp(code, known.text, length) != 0) continue;
        header->type = type;
        header->is_swapped = *text == (host_order == '<' ? '>' : '<');
        return SUCCEEDED;
    }
    return FAIL(FAILED, "%s holds %s (%.*s), which ndcl cannot read", name, describe_kind(*code),
                (int)length, code);
}

static exit_status parse_order(const char *name, const char *text, npy_header *header)
{
    header->is_column_major = text && !strncmp(text, "True", 4);
    if (header->is_column_major || (text && !strncmp(text, "False", 5))) return SUCCEEDED;
    return damaged(name, "fortran_order");
}

static exit_status parse_shape(const char *name, const char *text, npy_header *header)
{
    if (!text || *text++ != '(') return damaged(name, "shape");
    ndcl_shape *shape = &header->shape;
    errno = 0;
    for (text += strspn(text, SPACE); *text != ')'; text += strspn(text, SPACE)) {
        if (!isdigit((unsigned char)*text)) return damaged(name, "shape");
        if (shape->rank == NDCL_MAX_RANK)
            return FAIL(FAILED, "%s has more than %d axes", name, NDCL_MAX_RANK);
        char *end;
        shape->length[shape->rank++] = strtoimax(text, &end, 10);
        text = end + strspn(end, "L" SPACE); // Python 2 marked long integers.
        if (*text != ')' && *text++ != ',') return damaged(name, "shape");
    }
    if (errno == ERANGE || !is_addressable(header->type, *shape))
        return FAIL(FAILED, "%s has a shape whose size overflows", name);
    return SUCCEEDED;
}

exit_status parse_npy_header(const char *name, const unsigned char *file, size_t size,
                             npy_header *header)
{
    *header = (npy_header){0};
    const int version = size > MAGIC_SIZE ? file[MAGIC_SIZE] : 1;
    if (version < 1 || version > 3)
        return FAIL(FAILED, "%s has .npy format %d, but ndcl reads 1 to 3", name, version);

    const size_t length_start = MAGIC_SIZE + 2;
    const size_t start = length_start + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = length_start; i < start && i < size; i++)
        length |= (size_t)file[i] << 8 * (i - length_start);
    header->size = start + length;
    if (size < header->size) return FAIL(FAILED, "%s is truncated: it ends in its header", name);

    // Only the description of a record is longer than this, and its start gives it away.
    char dictionary[MAX_DICTIONARY + 1] = "";
    memcpy(dictionary, file + start, length < MAX_DICTIONARY ? length : MAX_DICTIONARY);
    const char *type = value_of(dictionary, "descr");
    if (type && *type == '[') return FAIL(FAILED, "%s holds records, not plain numbers", name);
    if (length > MAX_DICTIONARY && !strchr(dictionary, '}'))
        return FAIL(FAILED, "%s has a header of %zu bytes, but ndcl reads at most %d", name, length,
                    MAX_DICTIONARY);
    TRY(parse_type(name, type, header));
    TRY(parse_order(name, value_of(dictionary, "fortran_order"), header));
    return parse_shape(name, value_of(dictionary, "shape"), header);
}

void write_npy_header(FILE *file, ndcl_type type, ndcl_shape shape)
{
    char text[128 + NDCL_MAX_RANK * sizeof "9223372036854775807, "];
    int length = sprintf(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                         ndcl_type_size(type) == 1 ? '|' : host_order, code_of(type).text);
    for (int axis = 0; axis < shape.rank; axis++)
        length += sprintf(text + length, "%s%" PRId64, axis ? ", " : "", shape.length[axis]);
    length += sprintf(text + length, "%s), }", shape.rank == 1 ? "," : "");

    const int start = MAGIC_SIZE + 4;
    const int padded = ((start + length) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - start;
    fprintf(file, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, padded & 0xff, padded >> 8, padded - 1,
            text);
}
