// A driver does not survive fork: the child has none of its threads, and perhaps its locks held. A
// call would hang there, so the child must touch nothing that it inherited.
#pragma once

#include <ndcl.h>

// Comes before the first call to a driver. A child forked earlier may use OpenCL freely.
void watch_for_fork(void);

bool is_forked(void);
ndcl_status check_not_forked(void);
