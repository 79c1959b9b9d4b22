// Transfers, for the operations that are built on them.
#pragma once

#include "call/call.h"
#include "layout/transfer.h"

// The views have one shape. The host's memory may be reused once this returns.
ndcl_status upload_operand(op_call *call, const operand *target, const ndcl_array *host);

// The same the other way. It waits for the call's earlier steps, and for the data.
ndcl_status download_operand(op_call *call, const ndcl_array *host, const operand *source);
