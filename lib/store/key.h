// Everything that a compiled program depends on, as lines of "field: value".
#ifndef NDCL_STORE_KEY_H
#define NDCL_STORE_KEY_H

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
} key_parts;

typedef struct {
    char text[KEY_CAPACITY];
    char file_name[128]; // SIGNATURE-DIGEST.ndcl
} cache_key;

cache_key make_key(const key_parts *parts);

#endif
