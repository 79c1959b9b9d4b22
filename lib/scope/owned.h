// The owners that a scope answers for, by their handles. Some may have been released since.
#pragma once

#include <ndcl.h>

typedef struct {
    uint64_t *handles; // In `room` until that is full.
    size_t count, capacity;
    uint64_t room[32];
} owned_list;

void begin_owned(owned_list *list);

ndcl_status add_owned(owned_list *list, uint64_t handle);

bool is_owned(const owned_list *list, uint64_t handle);

// Releases all but the owners of those arrays, and leaves those in the list. Null ones are skipped.
void release_owned(owned_list *list, int count, ndcl_array *const *kept);

// Frees the list, and releases nothing.
void end_owned(owned_list *list);
