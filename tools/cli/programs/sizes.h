// A device's tuned sizes, as the text that NDCL_SIZES takes.
#pragma once

#include "cli/command.h"

typedef struct {
    char text[16384];
} size_list;

// "usual", and then each size that differs from that.
exit_status list_sizes(ndcl_device *device, size_list *list);

// `setting` is NAME=VALUE. It overrules any before it with that name.
void append_size(size_list *list, const char *setting);

// Gives the cache that `options` name the user's own profile for that device, unless it has a newer
// one. A failure leaves the library's message.
ndcl_status ship_profile(const ndcl_open_options *options);
