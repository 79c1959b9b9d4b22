// The file that keeps a device's tuned sizes, in the folder "profiles" of a cache.
#pragma once

#include "base/log.h"
#include "store/store.h"

typedef struct {
    const char *release, *device, *chip, *platform, *kernels;
} profile_parts;

// Whom a profile is for.
typedef struct profile_owner {
    char text[1024]; // Lines of "field: value".
    char file_name[128];
} profile_owner;

profile_owner name_owner(const profile_parts *parts);

// The folder, if `file_name` is empty.
file_path profile_path(const store *cache, int directory, const char *file_name);

// `*sizes` points into the file, which the caller frees, after a failure too. An absent file is no
// failure, and leaves `file` empty.
ndcl_status read_profile(const char *path, const profile_owner *owner, blob *file,
                         const char **sizes);

// `sizes` is whole lines.
ndcl_status write_profile(const store *cache, const profile_owner *owner, const char *sizes);

// Says of each other profile in the directory why it is ignored.
void log_other_profiles(const store *cache, int directory, const profile_owner *owner, logger log);
