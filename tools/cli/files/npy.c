// NumPy's .npy files. An input is mapped, so its elements go to the device without a copy on the
// host, and only the pages that a slice needs are read.
#include "cli/files/format.h"
#include "cli/files/npy_header.h"
#include "cli/files/writing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    unsigned char *mapping;
    npy_header header;
} npy_file;

static exit_status open_npy(input *in)
{
    if (in->variable)
        return FAIL(WRONG_CALL, "%s is a .npy file, so it has no variable \"%s\"", in->path,
                    in->variable);
    npy_file *file = in->state = calloc(1, sizeof *file);
    if (!file) return OUT_OF_MEMORY();

    const size_t size = (size_t)in->file_size;
    file->mapping = map_file(in->descriptor, size);
    if (!file->mapping) return FAIL(FAILED, "cannot read %s: %s", in->path, strerror(errno));
    // Windows would not replace a file that is open.
    close(in->descriptor);
    in->descriptor = -1;

    TRY(parse_npy_header(in->path, file->mapping, size, &file->header));
    in->type = file->header.type;
    in->shape = file->header.shape;
    const size_t needed = bytes_of(stand_in(in->type, in->shape));
    if (size - file->header.size < needed)
        return FAIL(FAILED, "%s is truncated: it has %zu of its %zu bytes of data", in->path,
                    size - file->header.size, needed);
    return SUCCEEDED;
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t width)
{
    for (unsigned char *word = data; word < data + bytes; word += width) {
        for (size_t i = 0; i < width / 2; i++) {
            const unsigned char byte = word[i];
            word[i] = word[width - 1 - i];
            word[width - 1 - i] = byte;
        }
    }
}

static exit_status read_npy(const input *in, const region *part, host_buffer *buffer,
                            ndcl_array *elements)
{
    const npy_file *file = in->state;
    const void *data = file->mapping + file->header.size;
    ndcl_array view = file->header.is_column_major
                          ? ndcl_host_column_major(data, in->type, in->shape)
                          : ndcl_host(data, in->type, in->shape);
    for (int axis = 0; axis < in->shape.rank; axis++) {
        view = ndcl_slice(view, axis, part->start[axis], NDCL_OMIT, part->step[axis]);
        view = ndcl_slice(view, axis, 0, part->shape.length[axis], 1);
    }
    *elements = view;
    if (!file->header.is_swapped) return SUCCEEDED;

    const size_t size = ndcl_type_size(in->type);
    const bool is_complex = in->type == NDCL_C64 || in->type == NDCL_C128;
    TRY(reserve_host_buffer(buffer, bytes_of(view)));
    gather(buffer->data, &view, size);
    swap_bytes(buffer->data, bytes_of(view), is_complex ? size / 2 : size);
    *elements = ndcl_host(buffer->data, in->type, part->shape);
    return SUCCEEDED;
}

static void close_npy(input *in)
{
    npy_file *file = in->state;
    if (file && file->mapping) unmap_file(file->mapping, (size_t)in->file_size);
    free(file);
}

static exit_status write_npy(const output *out)
{
    FILE *file = fopen(out->path, "wb");
    if (!file) return cannot_write(out->name);
    write_npy_header(file, (ndcl_type)out->array.type, ndcl_shape_of(out->array));
    fwrite(out->array.payload.host, 1, bytes_of(out->array), file);
    return close_written(file, out->name);
}

const file_format npy_format = {
    .open = open_npy,
    .read = read_npy,
    .close = close_npy,
    .write = write_npy,
};
