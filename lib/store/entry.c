#include "store/entry.h"

#include "base/status.h"
#include "store/key.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define MAGIC "ndclprog"

enum { KEY, BINARY, NATIVE, SECTIONS };

// The sections follow, and then a checksum of all that precedes it.
typedef struct {
    char magic[sizeof MAGIC - 1];
    uint32_t format;
    uint32_t awaits_native;
    uint64_t sizes[SECTIONS];
} header;

typedef uint64_t checksum;

// Drivers read machine code in place, and PTX as a string. So zeros follow each section, up to a
// multiple of eight bytes.
static uint64_t padded(uint64_t size)
{
    return (size + 8) / 8 * 8;
}

static uint64_t file_size(const header *head)
{
    uint64_t size = sizeof *head + sizeof(checksum);
    for (int i = 0; i < SECTIONS; i++)
        size += padded(head->sizes[i]);
    return size;
}

ndcl_status check_entry_size(uint64_t bytes)
{
    if (bytes <= (uint64_t)LARGEST_ENTRY_MIB << 20) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "it has %" PRIu64 " bytes, and an entry's limit is %d MiB", bytes,
                LARGEST_ENTRY_MIB);
}

ndcl_status encode_entry(const entry *contents, blob *file)
{
    const void *sections[SECTIONS] = {contents->key, contents->binary.data, contents->native.data};
    const header head = {MAGIC,
                         ENTRY_FORMAT,
                         contents->awaits_native,
                         {strlen(contents->key), contents->binary.size, contents->native.size}};
    *file = (blob){0};
    TRY(check_entry_size(file_size(&head)));
    *file = (blob){calloc(file_size(&head), 1), file_size(&head)};
    if (!file->data) return OUT_OF_HOST_MEMORY();

    memcpy(file->data, &head, sizeof head);
    char *next = (char *)file->data + sizeof head;
    for (int i = 0; i < SECTIONS; next += padded(head.sizes[i++])) {
        if (head.sizes[i]) memcpy(next, sections[i], head.sizes[i]);
    }
    const checksum sum = XXH3_64bits(file->data, file->size - sizeof sum);
    memcpy(next, &sum, sizeof sum);
    return NDCL_OK;
}

static ndcl_status read_header(blob file, header *head)
{
    if (file.size == 0) return FAIL(NDCL_ERROR_FILE, "it is empty");
    if (file.size < sizeof *head) return FAIL(NDCL_ERROR_FILE, "it is truncated");
    memcpy(head, file.data, sizeof *head);
    if (memcmp(head->magic, MAGIC, sizeof head->magic) != 0)
        return FAIL(NDCL_ERROR_FILE, "it does not begin with \"" MAGIC "\"");
    if (head->format != ENTRY_FORMAT)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "it has format %" PRIu32 ", and ndcl %s reads %d",
                    head->format, NDCL_VERSION, ENTRY_FORMAT);

    for (int i = 0; i < SECTIONS; i++) {
        if (head->sizes[i] > file.size) return FAIL(NDCL_ERROR_FILE, "it is truncated");
    }
    if (file.size < file_size(head)) return FAIL(NDCL_ERROR_FILE, "it is truncated");
    if (file.size > file_size(head)) return FAIL(NDCL_ERROR_FILE, "it is too long");
    return NDCL_OK;
}

ndcl_status decode_entry(blob file, entry *contents)
{
    header head;
    TRY(read_header(file, &head));

    checksum sum;
    memcpy(&sum, (char *)file.data + file.size - sizeof sum, sizeof sum);
    if (sum != XXH3_64bits(file.data, file.size - sizeof sum))
        return FAIL(NDCL_ERROR_FILE, "its checksum is wrong");

    char *key = (char *)file.data + sizeof head;
    char *binary = key + padded(head.sizes[KEY]);
    char *native = binary + padded(head.sizes[BINARY]);
    if (key[head.sizes[KEY]]) return FAIL(NDCL_ERROR_FILE, "its key does not end");
    if (binary[head.sizes[BINARY]] || native[head.sizes[NATIVE]])
        return FAIL(NDCL_ERROR_FILE, "its code does not end");
    *contents = (entry){
        key, {binary, head.sizes[BINARY]}, {native, head.sizes[NATIVE]}, head.awaits_native};
    return NDCL_OK;
}
