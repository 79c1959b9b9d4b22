#include "store/key.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    char text[33];
} digest;

static digest digest_of(const char *text)
{
    const XXH128_hash_t hash = XXH3_128bits(text, strlen(text));
    digest hex;
    snprintf(hex.text, sizeof hex.text, "%016llx%016llx", (unsigned long long)hash.high64,
             (unsigned long long)hash.low64);
    return hex;
}

static void add_field(cache_key *key, const char *field, const char *value)
{
    char *line = key->text + strlen(key->text);
    snprintf(line, (size_t)(key->text + sizeof key->text - line), "%s: %s\n", field, value);
    for (; line[0] && line[1]; line++) {
        if (*line == '\n') *line = ' ';
    }
}

cache_key make_key(const key_parts *parts)
{
    cache_key key;
    snprintf(key.text, sizeof key.text, "entry format: %d\n", ENTRY_FORMAT);
    add_field(&key, "signature", parts->signature);
    add_field(&key, "kernel text", digest_of(parts->text).text);
    add_field(&key, "device", parts->device);
    add_field(&key, "device version", parts->device_version);
    add_field(&key, "platform", parts->platform);
    add_field(&key, "platform version", parts->platform_version);
    add_field(&key, "driver", parts->driver);
    add_field(&key, "build options", parts->options);
    add_field(&key, "environment", parts->environment);
    snprintf(key.file_name, sizeof key.file_name, "%.80s-%s.ndcl", parts->signature,
             digest_of(key.text).text);
    return key;
}
