// What must run before the application, or a call that is not held back, sees an array.
#pragma once

#include "scope/backlog.h"

// As the members of scope_services.
ndcl_status catch_up_with(stream_state *stream, reliance reason);
ndcl_status catch_up_with_all(device_state *device, reliance reason);
ndcl_status settle_use(buffer *used, intent use, stream_state *user, bool is_held);
void settle_release(buffer *released);
