// This process's place among those that a cluster's launcher started on the same host.
#ifndef NDCL_DEVICE_RANK_H
#define NDCL_DEVICE_RANK_H

#include <ndcl.h>

// From the launcher's environment variables, so that no MPI library is needed. 0 if none is set.
ndcl_status read_local_rank(int *rank);

#endif
