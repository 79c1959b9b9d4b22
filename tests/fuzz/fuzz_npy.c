// The command's reader of .npy files.
#include "cli/files/format.h"
#include "cli/files/npy_header.h"
#include "fuzz/target.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

// clang-format off
const blob samples[] = {
    SAMPLE(NPY_MAGIC "\1\0" "\x3c\0"
           "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }\n" "aabbccddeeff"),
    SAMPLE(NPY_MAGIC "\2\0" "\x3a\0\0\0"
           "{\"shape\": (1L, 2L), \"fortran_order\": True, \"descr\": \">c8\"}" "realimagrealimag"),
    SAMPLE(NPY_MAGIC "\3\0" "\x2f\0\0\0"
           "{'descr':'|b1','fortran_order':True,'shape':()}" "\1"),
    SAMPLE(NPY_MAGIC "\1\0" "\x38\0"
           "{'descr':'>f8','fortran_order':False,'shape':(99999,0,)}"),
    {0},
};
// clang-format on

static int complaints;

// Stands in for the command's, which would flood the terminal.
void print_error(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    REQUIRE(strstr(line, "input"));
    complaints++;
}

static void require_round_trip(const input *in)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    REQUIRE(file);
    write_npy_header(file, in->type, in->shape);
    REQUIRE(!fclose(file));

    npy_header again;
    REQUIRE(!parse_npy_header(in->path, (unsigned char *)text, size, &again));
    REQUIRE(again.type == in->type && memcmp(&again.shape, &in->shape, sizeof in->shape) == 0);
    free(text);
}

static void read_all(const input *in, size_t data_bytes)
{
    region whole = {.shape = in->shape};
    for (int axis = 0; axis < in->shape.rank; axis++)
        whole.step[axis] = 1;
    host_buffer buffer = {0};
    ndcl_array elements;
    REQUIRE(!npy_format.read(in, &whole, &buffer, &elements));
    REQUIRE(!ndcl_check(elements) && bytes_of(elements) <= data_bytes);

    void *copy = malloc(bytes_of(elements) + 1);
    REQUIRE(copy);
    gather(copy, &elements, ndcl_type_size(in->type));
    free(copy);
    free(buffer.data);
}

bool try_input(blob bytes)
{
    // ASan does not watch a mapped file, so the header is first read from the heap.
    npy_header header;
    complaints = 0;
    const exit_status refusal = parse_npy_header("input", bytes.data, bytes.size, &header);
    REQUIRE(complaints == (refusal != SUCCEEDED));
    if (refusal) return false;

    write_input(bytes);
    input in = {"input", .descriptor = open("input", O_RDONLY), .file_size = (int64_t)bytes.size};
    const bool is_accepted = !npy_format.open(&in);
    REQUIRE(complaints == !is_accepted);
    if (is_accepted) {
        read_all(&in, bytes.size - header.size);
        require_round_trip(&in);
    }
    npy_format.close(&in);
    close(in.descriptor);
    return is_accepted;
}
