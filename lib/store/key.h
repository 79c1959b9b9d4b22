// Everything that a compiled program depends on, as lines of "field: value".
#pragma once

#include <stdbool.h>

enum { ENTRY_FORMAT = 1, KEY_CAPACITY = 4096 };

typedef struct {
    const char *signature;
    const char *device;
    const char *device_version;
    const char *platform;
    const char *platform_version;
    const char *driver;
    const char *options;
    const char *environment; // The variables that steer the driver's compiler.
    const char *text;        // The key holds its digest.
    const char *chip;        // Null or empty, unless several share the device's name.
} key_parts;

typedef struct {
    char text[KEY_CAPACITY];
    char file_name[128]; // SIGNATURE-DIGEST.ndcl
} cache_key;

cache_key make_key(const key_parts *parts);

// Whether the name has the form of an entry's, with or without something after it. If so, gives
// the length of its signature, and that remainder.
bool split_file_name(const char *name, int *signature_length, const char **remainder);

// Whether an entry with this key belongs in a file of this name.
bool is_named_for(const char *name, const char *key);

typedef struct {
    char text[1024];
} key_phrase;

// Empty if the key lacks the field.
key_phrase read_field(const char *key, const char *field);

// Says what changed since `old`, such as: driver changed from "3.1" to "5.0". Returns how many
// fields did.
int compare_keys(const char *old, const char *key, key_phrase *changes);
