// Transfers, for the operations that are built on them.
#ifndef NDCL_TRANSFER_TRANSFER_H
#define NDCL_TRANSFER_TRANSFER_H

#include "call/call.h"
#include "layout/transfer.h"

// The views have one shape. The host's memory may be reused once this returns.
ndcl_status upload_operand(op_call *call, const operand *target, const ndcl_array *host);

// The same the other way. It waits for the call's earlier steps, and for the data.
ndcl_status download_operand(op_call *call, const ndcl_array *host, const operand *source);

#endif
