// The reader of cache entries, and what is done with an entry's key.
#include "fuzz/target.h"
#include "store/entry.h"
#include "store/key.h"

#include <string.h>
#include <xxhash.h>

#define SIZE(byte) byte "\0\0\0\0\0\0\0"
#define CHECKSUM "checksum"

// clang-format off
const blob samples[] = {
    SAMPLE("ndclprog" "\1\0\0\0" "\0\0\0\0" SIZE("\0") SIZE("\0") SIZE("\0")
           SIZE("\0") SIZE("\0") SIZE("\0") CHECKSUM),
    SAMPLE("ndclprog" "\1\0\0\0" "\1\0\0\0" SIZE("\x25") SIZE("\x08") SIZE("\x04")
           "entry format: 1\ndevice: A\ndriver: 12\n\0\0\0" "a binary" SIZE("\0") "code\0\0\0\0"
           CHECKSUM),
    {0},
};
// clang-format on

// Drivers read a section as a string.
static void require_inside(blob file, blob section)
{
    const char *start = section.data, *end = (char *)file.data + file.size;
    REQUIRE(start >= (char *)file.data && section.size < (size_t)(end - start));
    REQUIRE(start[section.size] == '\0');
}

static bool decode(blob file)
{
    entry found, again;
    if (decode_entry(file, &found)) return false;
    require_inside(file, (blob){(char *)found.key, strlen(found.key)});
    require_inside(file, found.binary);
    require_inside(file, found.native);

    key_phrase changes;
    const int count = compare_keys(found.key, "device: A\ndriver: 12\n", &changes);
    REQUIRE(count == (strcmp(read_field(found.key, "device").text, "A") != 0) +
                         (strcmp(read_field(found.key, "driver").text, "12") != 0));

    blob written;
    REQUIRE(!encode_entry(&found, &written) && !decode_entry(written, &again));
    REQUIRE(strcmp(again.key, found.key) == 0 && again.binary.size == found.binary.size);
    REQUIRE(memcmp(again.binary.data, found.binary.data, found.binary.size) == 0);
    free(written.data);
    return true;
}

// No mutation would get past the checksum, so each input is also tried with a right one.
bool try_input(blob bytes)
{
    uint64_t sum;
    const bool is_sound = decode(bytes);
    if (is_sound || bytes.size < sizeof sum) return is_sound;

    const blob sealed = {malloc(bytes.size), bytes.size};
    REQUIRE(sealed.data);
    const size_t summed = bytes.size - sizeof sum;
    sum = XXH3_64bits(bytes.data, summed);
    memcpy(sealed.data, bytes.data, summed);
    memcpy((char *)sealed.data + summed, &sum, sizeof sum);
    const bool is_accepted = decode(sealed);
    free(sealed.data);
    return is_accepted;
}
