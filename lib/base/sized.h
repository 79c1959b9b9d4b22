// Public structs that begin with their size, which lets the caller be older or newer than we are.
#pragma once

#include <ndcl.h>

// Fills `ours` from the caller's struct, which may be null. Fields that it lacks become zero.
ndcl_status read_sized(const char *name, void *ours, size_t our_size, const void *theirs);

// The same for options that end in a field named `reserved`. That is left unread and is refused
// unless it is zero, like any field that we lack, so that a later version can give it a meaning.
#define READ_UNRESERVED(options, theirs)                                                           \
    read_sized("options", options, offsetof(__typeof__(*(options)), reserved), theirs)

// Fills the caller's struct from `ours`, keeping its size. Fields that we lack become zero.
ndcl_status write_sized(const char *name, void *theirs, const void *ours, size_t our_size);
