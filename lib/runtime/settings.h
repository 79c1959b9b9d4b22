// The options of ndcl_open, merged with the environment.
#pragma once

#include <ndcl.h>

// Checks `given`, which may be null, and fills what it leaves open from the environment. The
// strings are borrowed, so whatever outlives ndcl_open must copy them.
ndcl_status resolve_settings(const ndcl_open_options *given, ndcl_open_options *settings);
