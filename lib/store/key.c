#include "store/key.h"

#include "base/lines.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#define EXTENSION ".ndcl"

enum { DIGEST_DIGITS = 32 };

typedef struct {
    char text[DIGEST_DIGITS + 1];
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
    if (parts->chip && *parts->chip) add_field(&key, "chip", parts->chip);
    add_field(&key, "device version", parts->device_version);
    add_field(&key, "platform", parts->platform);
    add_field(&key, "platform version", parts->platform_version);
    add_field(&key, "driver", parts->driver);
    add_field(&key, "build options", parts->options);
    add_field(&key, "environment", parts->environment);
    snprintf(key.file_name, sizeof key.file_name, "%.80s-%s" EXTENSION, parts->signature,
             digest_of(key.text).text);
    return key;
}

bool split_file_name(const char *name, int *signature_length, const char **remainder)
{
    const char *dash = strrchr(name, '-');
    if (!dash || strspn(dash + 1, "0123456789abcdef") != DIGEST_DIGITS) return false;
    const char *extension = dash + 1 + DIGEST_DIGITS;
    if (strncmp(extension, EXTENSION, strlen(EXTENSION)) != 0) return false;
    *signature_length = (int)(dash - name);
    *remainder = extension + strlen(EXTENSION);
    return true;
}

bool is_named_for(const char *name, const char *key)
{
    return strstr(name, digest_of(key).text);
}

static key_phrase phrase_until(const char *text, const char *ends)
{
    key_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*s", (int)strcspn(text, ends), text);
    return phrase;
}

key_phrase read_field(const char *key, const char *field)
{
    const size_t length = strlen(field);
    for (const char *line = key; *line; line = next_line(line)) {
        if (strncmp(line, field, length) == 0 && strncmp(line + length, ": ", 2) == 0)
            return phrase_until(line + length + 2, "\n");
    }
    return (key_phrase){""};
}

int compare_keys(const char *old, const char *key, key_phrase *changes)
{
    int count = 0;
    changes->text[0] = '\0';
    for (const char *line = key; *line; line = next_line(line)) {
        const key_phrase field = phrase_until(line, ":");
        const key_phrase before = read_field(old, field.text), now = read_field(key, field.text);
        if (strcmp(before.text, now.text) == 0) continue;

        const size_t used = strlen(changes->text);
        if (snprintf(changes->text + used, sizeof changes->text - used,
                     "%s%s changed from \"%s\" to \"%s\"", count++ ? ", " : "", field.text,
                     before.text, now.text) < 0)
            break;
    }
    return count;
}
